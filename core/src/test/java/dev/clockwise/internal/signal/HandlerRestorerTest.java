package dev.clockwise.internal.signal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HandlerRestorerTest {
    private static final int SIGXFSZ = 25;
    private static final long IGNORE = 1;

    private static long handler() {
        long[] action = new long[32];
        Libc.call("sigaction", SIGXFSZ, null, action);
        return action[0];
    }

    private static int takeHandler() {
        long[] action = new long[32];
        action[0] = IGNORE;
        return Libc.call("sigaction", SIGXFSZ, action, null);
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
        assumeTrue(SigactionFilter.isUsable(), "this process cannot use the filter");
        long before = handler();
        assertThat(SigactionFilter.run(SigactionFilter.NO_SIGNAL, () -> takeHandler() + handler()))
                .isEqualTo(before);
    }
}
