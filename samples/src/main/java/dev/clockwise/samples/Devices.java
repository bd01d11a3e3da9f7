package dev.clockwise.samples;

import dev.clockwise.Context;
import dev.clockwise.Device;
import dev.clockwise.trace.Units;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

@CommandLine.Command(name = "devices", description = "List the OpenCL devices, and mark the one that is used.")
final class Devices implements Runnable {
    @CommandLine.Spec
    private CommandSpec spec;

    @Override
    public void run() {
        List<Device> all = Device.all();
        try (Context cl = Context.create()) {
            for (int i = 0; i < all.size(); i++) {
                Device device = all.get(i);
                spec.commandLine()
                        .getOut()
                        .printf(
                                Locale.ROOT,
                                "%s %d: %s%n     %d compute units, %s of memory, %s local, groups of up to %d; %s%n",
                                device.equals(cl.device()) ? "*" : " ",
                                i,
                                device,
                                device.computeUnits(),
                                Units.bytes(device.globalMemoryBytes()),
                                Units.bytes(device.localMemoryBytes()),
                                device.maxGroupSize(),
                                device.version());
            }
        }
        spec.commandLine()
                .getOut()
                .println("Choose another with CLOCKWISE_DEVICE: gpu, cpu, an index or part of a name.");
    }
}
