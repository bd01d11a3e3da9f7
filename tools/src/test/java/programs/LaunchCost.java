package programs;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;

/** Prints the mean cost of a launch, to compare with and without the agent: LaunchCost ROUNDS_IN_KERNEL [timed]. */
public final class LaunchCost {
    private static final int BATCH = 200;

    private LaunchCost() {}

    public static void main(String[] arguments) {
        boolean timed = arguments.length > 1;
        OnLwjgl cl = new OnLwjgl(timed ? CL10.CL_QUEUE_PROFILING_ENABLE : 0);
        long program = CL10.clCreateProgramWithSource(cl.context, PlainJocl.SOURCE, null);
        CL10.clBuildProgram(program, (PointerBuffer) null, "", null, 0);
        long spin = CL10.clCreateKernel(program, "spin", (IntBuffer) null);
        CL10.clSetKernelArg1i(spin, 0, Integer.parseInt(arguments[0]));
        CL10.clSetKernelArg1p(spin, 1, CL10.clCreateBuffer(cl.context, CL10.CL_MEM_READ_WRITE, 4, null));
        PointerBuffer range = BufferUtils.createPointerBuffer(1).put(0, 1);
        PointerBuffer events = BufferUtils.createPointerBuffer(BATCH);
        ByteBuffer stamp = BufferUtils.createByteBuffer(8);
        long[] nanos = new long[100_000];
        int batches = 0;
        for (long end = System.nanoTime() + 4_000_000_000L;
                System.nanoTime() < end && batches < nanos.length;
                batches++) {
            long start = System.nanoTime();
            for (int i = 0; i < BATCH; i++) {
                CL10.clEnqueueNDRangeKernel(
                        cl.queue, spin, 1, null, range, null, null, timed ? events.position(i) : null);
            }
            CL10.clFinish(cl.queue);
            for (int i = 0; timed && i < BATCH; i++) {
                for (int name = CL10.CL_PROFILING_COMMAND_QUEUED; name <= CL10.CL_PROFILING_COMMAND_END; name++) {
                    CL10.clGetEventProfilingInfo(events.get(i), name, stamp, null);
                }
                CL10.clReleaseEvent(events.get(i));
            }
            nanos[batches] = System.nanoTime() - start;
        }
        long[] warm = Arrays.copyOfRange(nanos, batches / 2, batches);
        System.out.println("> " + Arrays.stream(warm).sum() / warm.length / BATCH + " ns a launch");
    }
}
