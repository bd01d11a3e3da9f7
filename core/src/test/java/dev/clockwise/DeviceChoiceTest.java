package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doReturn;

import dev.clockwise.error.NoDeviceException;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Discovery;
import dev.clockwise.internal.driver.Gate;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.DeviceInfo;
import dev.clockwise.trace.DeviceType;
import java.util.List;
import java.util.Set;
import org.jocl.CL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceChoiceTest {
    private final Device cpu = device("Xeon", DeviceType.CPU, 64);
    private final Device integrated = device("Iris", DeviceType.INTEGRATED_GPU, 96);
    private final Device accelerator = device("Arria", DeviceType.ACCELERATOR, 1);
    private final Device discrete = device("GeForce RTX 4090", DeviceType.DISCRETE_GPU, 8);
    private final List<Device> all = List.of(cpu, integrated, accelerator, discrete);

    private static Device device(String name, DeviceType type, int units) {
        DeviceInfo info = new DeviceInfo(name.hashCode(), name, type, "vendor", "platform", "1", units, 1);
        return new Device(new DeviceSpec(
                null, null, info, "", "", Set.of(), 0, 0, 0, 0, 0, 0, 0, null, 0, false, 0, null, null, null));
    }

    @Test
    void ranksByType() {
        assertThat(DeviceChoice.ranked(all, "")).containsExactly(discrete, integrated, accelerator, cpu);
    }

    @ParameterizedTest
    @CsvSource({
        "gpu,GeForce RTX 4090",
        "CPU,Xeon",
        "accelerator,Arria",
        "1,Iris",
        "' rtx ',GeForce RTX 4090",
        "4090,GeForce RTX 4090"
    })
    void selectsByTypeIndexOrName(String selector, String name) {
        assertThat(DeviceChoice.ranked(all, selector).get(0).name()).isEqualTo(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"radeon", "4"})
    void listsTheDevicesWhenNoneMatches(String selector) {
        assertThatExceptionOfType(NoDeviceException.class)
                .isThrownBy(() -> DeviceChoice.ranked(all, selector))
                .withMessageContainingAll(selector, "0: Xeon (CPU", "3: GeForce RTX 4090 (discrete GPU");
    }

    @Test
    void followsThePropertyAndLogsItsChoice() {
        try (var choice = TemporaryProperty.set("clockwise.device", "0")) {
            assertThat(Logs.during(() -> Context.create().close()))
                    .isEqualTo("INFO Using " + Device.all().get(0));
        }
        try (var choice = TemporaryProperty.set("clockwise.device", "no such device")) {
            assertThat(Context.isAvailable()).isFalse();
            assertThatExceptionOfType(NoDeviceException.class).isThrownBy(Context::create);
        }
        assertThat(Context.isAvailable()).isTrue();
    }

    @Test
    void skipsADeviceWhoseContextFails() {
        Gate gate = FaultTest.mockGate();
        doReturn(CL.CL_OUT_OF_RESOURCES).doAnswer(FaultTest.PASS).when(gate).pass(eq(ClCall.CREATE_CONTEXT), any());
        Device real = Device.matching("");
        assertThat(Logs.during(() ->
                        Contexts.onFirstThatWorks(List.of(real, real), gate).close()))
                .containsSubsequence("WARN Skipped", "CL_OUT_OF_RESOURCES", "INFO Using");
    }

    @Test
    void skipsABrokenPlatformAndSaysWhy() {
        Gate gate = FaultTest.mockGate();
        doReturn(CL.CL_OUT_OF_HOST_MEMORY).when(gate).pass(eq(ClCall.GET_DEVICE_IDS), any());
        assertThat(Logs.during(() -> assertThatExceptionOfType(NoDeviceException.class)
                        .isThrownBy(new Discovery(gate)::devices)
                        .withMessageContainingAll("installed drivers", "Skipped a platform: clGetDeviceIDs failed")))
                .contains("WARN Skipped a platform");
    }
}
