package dev.clockwise.trace;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitsTest {
    @ParameterizedTest
    @CsvSource({
        "0,0 ns",
        "999,999 ns",
        "999.6,1.00 µs",
        "17600,17.6 µs",
        "99960,100 µs",
        "-2500000,-2.50 ms",
        "7.2e12,7200 s"
    })
    void printsTimes(double nanos, String text) {
        assertThat(Units.nanos(nanos)).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource({"1000,1000 B", "1024,1.00 KiB", "67108864,64.0 MiB", "9223372036854775807,8.00 EiB"})
    void printsSizes(long bytes, String text) {
        assertThat(Units.bytes(bytes)).isEqualTo(text);
    }
}
