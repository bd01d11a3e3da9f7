package dev.clockwise.internal.signal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.internal.util.CallMemory;
import dev.clockwise.internal.util.Daemons;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HandlerRestorerTest {
    private static final int SIGXFSZ = 25;
    private static final long IGNORE = 1;

    private static long handler() {
        try (CallMemory memory = new CallMemory(32)) {
            long action = memory.reserve(32);
            Libc.call("sigaction", SIGXFSZ, 0, action);
            return memory.longAt(action);
        }
    }

    private static int takeHandler() {
        try (CallMemory memory = new CallMemory(32)) {
            return (int) Libc.call("sigaction", SIGXFSZ, memory.put(Arrays.copyOf(new long[] {IGNORE}, 32)), 0);
        }
    }

    @BeforeEach
    void needsLinux() {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "only Linux has the guard");
    }

    @Test
    void putsTheHandlerBack() {
        long before = handler();
        assertThat(before).isNotEqualTo(IGNORE);
        assertThat(HandlerRestorer.run(HandlerRestorerTest::takeHandler)).isZero();
        assertThat(handler()).isEqualTo(before);
    }

    @Test
    void theFilterKeepsItFromBeingTakenAtAll() {
        long before = handler();
        long during = Daemons.call("test", () -> {
            assumeTrue(SigactionFilter.install(), "this process cannot use the filter");
            return takeHandler() + handler();
        });
        assertThat(during).isEqualTo(before);
    }
}
