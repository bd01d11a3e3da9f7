package dev.clockwise.internal.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.clockwise.error.BuildException;
import org.junit.jupiter.api.Test;

class ParameterlessKernelsTest {
    private final Unit unit = new Unit(
            "a",
            "void f(void) {} kernel void a() { f(); } __kernel __attribute__((x(1))) void b ( void ) {} kernel void c(int i) {}",
            "",
            true);

    @Test
    void padsOnlyKernelsWithoutParameters() {
        assertThat(ParameterlessKernels.padded(unit, new BuildException(-11, "", "ptxas fatal"))
                        .text())
                .isEqualTo(
                        "void f(void) {} kernel void a(int clockwise_padding) { f(); } __kernel __attribute__((x(1))) void b (int clockwise_padding) {} kernel void c(int i) {}");
    }

    @Test
    void leavesOtherFailuresAlone() {
        BuildException other = new BuildException(-11, "", "error: expected ';'");
        assertThatThrownBy(() -> ParameterlessKernels.padded(unit, other)).isSameAs(other);
    }
}
