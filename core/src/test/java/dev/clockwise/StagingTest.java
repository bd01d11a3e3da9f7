package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doReturn;

import dev.clockwise.internal.driver.Gate;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.ResourceKind;
import java.util.Arrays;
import java.util.List;
import org.jocl.CL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When transfers pin memory. Any device can show it, by posing as one with a bus to cross. */
class StagingTest {
    @ParameterizedTest
    @CsvSource({"1,320,1048576", "65536,20,1048576", "524288,15,6291456"})
    void memoryIsPinnedOnlyOnceItPays(int ints, int reads, long pinnedBytes) {
        Context context = Context.create(Poses.discreteGpu());
        try (Context cl = context) {
            int[] values = DeviceTest.counting(ints);
            Buffer<int[]> buffer = cl.buffer(values);
            assertThat(Arrays.mismatch(cl.queue().read(buffer), values)).isEqualTo(-1);
            assertThat(cl.resources().bytes(ResourceKind.STAGING)).isZero();
            for (int i = 0; i < 2 * reads; i++) {
                assertThat(Arrays.mismatch(cl.queue().read(buffer), values)).isEqualTo(-1);
            }
            assertThat(cl.resources().bytes(ResourceKind.STAGING)).isEqualTo(pinnedBytes);
        }
        assertThat(context.resources().handles()).isEmpty();
        assertThat(DeviceTest.clockwiseThreads()).isEmpty();
    }

    @Test
    void aVeryLargeWriteTakesALongRingOnceItPays() {
        try (Context cl = Context.create(Poses.discreteGpu())) {
            int[] values = DeviceTest.counting(32 << 20);
            Buffer<int[]> buffer = cl.buffer(values);
            assertThat(cl.resources().bytes(ResourceKind.STAGING)).isEqualTo(6 << 20);
            values[values.length - 1] = -1;
            cl.queue().write(buffer, values);
            assertThat(cl.resources().bytes(ResourceKind.STAGING)).isEqualTo((6 + 48) << 20);
            assertThat(Arrays.mismatch(cl.queue().read(buffer), values)).isEqualTo(-1);
        }
    }

    @Test
    void aReadDoesWithoutMemoryThatCannotBePinned() {
        Gate gate = FaultTest.mockGate();
        try (Context cl = Contexts.on(List.of(Poses.discreteGpu()), gate)) {
            int[] values = DeviceTest.counting(50_000);
            Buffer<int[]> buffer = cl.buffer(values);
            doReturn(CL.CL_MEM_OBJECT_ALLOCATION_FAILURE).when(gate).pass(eq(ClCall.CREATE_BUFFER), any());
            for (int i = 0; i < 60; i++) {
                assertThat(Arrays.mismatch(cl.queue().read(buffer), values)).isEqualTo(-1);
            }
            assertThat(cl.resources().bytes(ResourceKind.STAGING)).isZero();
        }
    }
}
