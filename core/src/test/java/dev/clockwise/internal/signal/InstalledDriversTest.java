package dev.clockwise.internal.signal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstalledDriversTest {
    @ParameterizedTest
    @CsvSource({
        "'',   @,                libone.so @/libtwo.so.2",
        "@,    '',               libone.so @/libtwo.so.2",
        "@,    one.icd,          libone.so",
        "/none, @/two.icd,       @/libtwo.so.2",
        "@,    @/libtwo.so,      @/libtwo.so.2",
        "@,    libelsewhere.so,  libelsewhere.so",
    })
    void areFoundAsTheLoaderFindsThem(String vendorPath, String vendors, String expected, @TempDir Path temporary)
            throws IOException {
        Path folder = temporary.toRealPath();
        Path link =
                Files.createSymbolicLink(folder.resolve("libtwo.so"), Files.createFile(folder.resolve("libtwo.so.2")));
        Files.writeString(folder.resolve("one.icd"), "libone.so\n");
        Files.writeString(folder.resolve("two.icd"), link.toString());
        Files.writeString(folder.resolve("old.icd.disabled"), "libold.so");
        Files.createDirectory(folder.resolve("unreadable.icd"));

        List<String> found = InstalledDrivers.libraries(Map.of(
                "OPENCL_VENDOR_PATH", vendorPath.replace("@", folder.toString()),
                "OCL_ICD_VENDORS", vendors.replace("@", folder.toString())));

        assertThat(found)
                .map(library -> library.replace(folder.toString(), "@"))
                .containsExactlyInAnyOrder(expected.split(" ", -1));
    }
}
