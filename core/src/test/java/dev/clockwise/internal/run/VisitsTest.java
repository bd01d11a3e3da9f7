package dev.clockwise.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VisitsTest {
    @ParameterizedTest
    @CsvSource({"0,false", "50000,true"})
    void theEndWaitsForAThreadThatIsInside(int earlierVisits, boolean isRegular) throws Exception {
        Visits visits = new Visits();
        for (int i = 0; i < earlierVisits; i++) {
            visits.leave(visits.enter());
        }
        Visits.Regular visit = visits.enter();
        assertThat(visit != null).isEqualTo(isRegular);
        CompletableFuture<Void> end = CompletableFuture.runAsync(visits::awaitEnd);
        assertThatExceptionOfType(TimeoutException.class).isThrownBy(() -> end.get(100, TimeUnit.MILLISECONDS));
        visits.leave(visit);
        end.get();
    }
}
