package dev.clockwise.internal.program;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BuildLogTest {
    @Test
    void putsTheUsersFileAndLineIntoALogThatIgnoresLineDirectives() {
        Unit unit = new Unit(
                "a.cl", "#line 1 \"defines\"\n#line 7 " + Lines.quoted("größe $1\\b.h") + "\nfine\nwrong\n", "", true);
        String log =
                "<kernel>:4:1: error: wrong\n(): Warning: Function k is a kernel, so overriding noinline attribute. The function may be inlined when called.\n";
        assertThat(BuildLog.inUsersTerms(log, unit)).isEqualTo("größe $1\\b.h:8:1: error: wrong");
    }
}
