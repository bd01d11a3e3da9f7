package dev.clockwise;

import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.DryRun;
import dev.clockwise.internal.program.Draft;
import dev.clockwise.internal.run.Engine;
import java.util.List;
import org.jocl.cl_context;

/**
 * Goes through a small job with a driver that does nothing. A new JVM spends tens of milliseconds on loading that job's classes and
 * linking its lambdas, which can so be done while the real drivers start.
 */
final class Rehearsal {
    private Rehearsal() {}

    static void run() {
        DryRun gate = new DryRun();
        List<DeviceSpec> devices = DeviceChoice.ranked(List.of(new Device(gate.device())), "").stream()
                .map(device -> device.spec)
                .toList();
        Driver driver = new Driver(gate);
        try (Context cl = new Context(new Engine(driver, driver.contexts().adopt(new cl_context()), devices))) {
            Program program = new Program(cl, "", cl.compiler.rehearse(new Draft(Source.of("").recipe)));
            Buffer<float[]> values = cl.buffer(new float[1]);
            Launch launch = program.kernel(program.kernelNames().get(0))
                    .with(1f, values, cl.buffer(Type.FLOAT, 1))
                    .over(1);
            cl.queue().enqueue(launch).read(values);
        }
    }
}
