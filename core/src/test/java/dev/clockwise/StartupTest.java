package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.support.ForkedJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartupTest {
    static final class ListsDevices {
        public static void main(String[] arguments) {
            System.out.println("available: " + Context.isAvailable());
        }
    }

    @Test
    void whatStartingDriversReportIsLoggedOnTheCallersThread(@TempDir Path temporary) throws Exception {
        Path configuration = Files.writeString(temporary.resolve("logback.xml"), """
                <configuration>
                  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
                    <encoder><pattern>%thread %level %msg%n%nopex</pattern></encoder>
                  </appender>
                  <root level="DEBUG"><appender-ref ref="console"/></root>
                </configuration>
                """);
        ForkedJvm jvm = ForkedJvm.of(ListsDevices.class)
                .options("-Dlogback.configurationFile=" + configuration)
                .environment("OCL_ICD_VENDORS", temporary.resolve("missing.icd").toString())
                .environment("OCL_ICD_FILENAMES", "");
        assertThat(jvm.run().successfulOutput())
                .containsPattern("main DEBUG .*missing.icd")
                .contains("available: false")
                .doesNotContain("SLF4J", "clockwise-");
    }
}
