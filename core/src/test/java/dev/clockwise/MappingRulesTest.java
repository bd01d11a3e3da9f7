package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.clockwise.error.ClException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MappingRulesTest extends DeviceTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClosedMappingFreesItsBufferButOnlyAfterTheTransfersThatBorrowIt(boolean held) {
        Buffer<int[]> source = cl.buffer(counting(4096));
        Buffer<int[]> target = cl.buffer(Type.INT, 4096);
        Queue other = cl.newQueue();
        Launch busy = busyFor(Duration.ofMillis(50));
        UserEvent gate = cl.userEvent();
        try (HostBuffer<int[]> mapped = queue.mapForReading(source)) {
            queue.enqueue(held ? Command.marker().after(gate) : busy).enqueue(target.upload(mapped));
        }
        other.enqueue(source.fill(-1));
        gate.complete();
        assertThat(other.read(source)).containsOnly(-1);
        assertThat(queue.read(target)).isEqualTo(counting(4096));
    }

    @Test
    void whateverOverlapsAMappingIsRefusedThroughAnySlice() {
        Buffer<int[]> whole = cl.buffer(Type.INT, 4096);
        Buffer<int[]> half = whole.slice(0, 2048);
        try (HostBuffer<int[]> mapped = queue.map(half.range(1030, 4))) {
            for (Buffer<int[]> overlapping : List.of(whole, half, half.slice(1024, 1024), whole.slice(1024, 2048))) {
                assertThatIllegalStateException()
                        .isThrownBy(() -> queue.enqueue(overlapping.fill(1)))
                        .withMessageContaining("mapped");
                assertThatIllegalStateException()
                        .isThrownBy(() -> queue.map(overlapping))
                        .withMessageContaining("mapped already");
                assertThatIllegalStateException().isThrownBy(() -> queue.mapForReading(overlapping));
            }
            try (HostBuffer<int[]> beside = queue.map(whole.range(1034, 1))) {
                beside.setInt(0, 2);
            }
            mapped.setInt(3, 1);
        }
        try (HostBuffer<int[]> reading = queue.mapForReading(whole)) {
            assertThatIllegalStateException().isThrownBy(() -> queue.map(half.range(0, 1)));
            assertThat(reading.get(1032, new int[4])).containsExactly(0, 1, 2, 0);
        }
    }

    @Test
    void aMapThatFailsLeavesTheBufferFree() {
        Buffer<int[]> values = cl.buffer(new int[] {1});
        UserEvent failed = cl.userEvent();
        failed.fail(new IOException("cancelled"));
        assertThatExceptionOfType(ClException.class)
                .isThrownBy(() -> queue.enqueue(Command.marker().after(failed)).map(values));
        assertThat(queue.read(values)).containsExactly(1);
    }
}
