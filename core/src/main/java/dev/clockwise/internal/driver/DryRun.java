package dev.clockwise.internal.driver;

import dev.clockwise.trace.ClCall;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/** A gate that lets no call through and reports success, so that the Java side of a job can be rehearsed. */
public final class DryRun implements Gate {
    @Override
    public int pass(ClCall call, IntSupplier body) {
        return CL.CL_SUCCESS;
    }

    /** Returns a device that does not exist, and that is large enough for any rehearsal. */
    public DeviceSpec device() {
        DeviceSpec blank = new DeviceCalls(new Driver(this)).describe(new cl_device_id(), "", new AtomicInteger());
        int ample = Integer.MAX_VALUE;
        return new DeviceSpec(
                blank.raw(),
                blank.platform(),
                blank.info(),
                "",
                "",
                Set.of(),
                ample,
                ample,
                ample,
                ample,
                ample,
                1,
                ample,
                blank.maxGroupExtent(),
                Long.SIZE,
                false,
                0,
                null,
                blank.busyQueues());
    }

    /** Returns what stands in for the result of a call. */
    static Object made(ClCall call) {
        return switch (call) {
            case CREATE_QUEUE -> new cl_command_queue();
            case CREATE_BUFFER -> new cl_mem();
            case CREATE_PROGRAM_WITH_BINARY -> new cl_program();
            case CREATE_KERNEL -> new cl_kernel();
            default -> throw new IllegalStateException(call + " is not rehearsed");
        };
    }
}
