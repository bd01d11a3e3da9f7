package dev.clockwise.tools.cli;

import dev.clockwise.Context;
import dev.clockwise.Device;
import dev.clockwise.trace.Units;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "devices", description = "List the OpenCL devices, and mark the default one.")
final class DevicesCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        PrintWriter out = spec.commandLine().getOut();
        List<Device> all = Device.all();
        try (Context cl = Context.create()) {
            for (int i = 0; i < all.size(); i++) {
                Device device = all.get(i);
                out.println((device.equals(cl.device()) ? "* " : "  ") + i + ": " + device);
                out.println("     " + device.version());
                out.println("     " + device.computeUnits() + " compute units, groups of up to " + device.maxGroupSize()
                        + (device.hasImages() ? ", images" : "")
                        + (device.extensions().contains("cl_khr_fp64") ? ", doubles" : ""));
                out.println("     " + Units.bytes(device.globalMemoryBytes()) + " of memory, buffers of up to "
                        + Units.bytes(device.maxAllocationBytes()) + ", " + Units.bytes(device.localMemoryBytes())
                        + " local");
            }
        }
        out.println("Choose with time --device or CLOCKWISE_DEVICE: gpu, cpu, an index or part of a name.");
    }
}
