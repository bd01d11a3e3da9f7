package dev.clockwise.samples;

import dev.clockwise.Context;
import dev.clockwise.Jocl;
import dev.clockwise.Program;
import dev.clockwise.Queue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** The loop as the forum had it, in raw JOCL on a queue of its own. It holds on to its events only to clean up at the end. */
final class LeakingLoop implements AutoCloseable {
    private final Convolution work;
    private final Queue owner;
    private final cl_context context;
    private final cl_command_queue queue;
    private final cl_kernel kernel;
    private final long[] group;
    private final List<cl_event> leaked = new ArrayList<>();

    LeakingLoop(Context cl, Program program, Convolution work, int groupSide) {
        this.work = work;
        this.owner = cl.newQueue();
        this.context = Jocl.handle(cl);
        this.queue = Jocl.handle(owner);
        this.kernel = CL.clCreateKernel(Jocl.handle(program), "convolve", null);
        this.group = new long[] {groupSide, groupSide};
    }

    EventLeak.Round round(int launches) {
        long start = System.nanoTime();
        float[] result = new float[work.size * work.size];
        cl_mem[] buffers = {buffer(work.image), buffer(work.filter), buffer(result)};
        for (int i = 0; i < buffers.length; i++) {
            check(CL.clSetKernelArg(kernel, i, Sizeof.cl_mem, Pointer.to(buffers[i])));
        }
        long[] nanos = new long[launches];
        for (int i = 0; i < launches; i++) {
            cl_event event = new cl_event();
            check(CL.clEnqueueNDRangeKernel(
                    queue, kernel, 2, null, new long[] {work.size, work.size}, group, 0, null, event));
            check(CL.clFinish(queue));
            nanos[i] = stamp(event, CL.CL_PROFILING_COMMAND_END) - stamp(event, CL.CL_PROFILING_COMMAND_START);
            // The mistake: clReleaseEvent(event) belongs here.
            leaked.add(event);
        }
        check(CL.clEnqueueReadBuffer(
                queue, buffers[2], true, 0, (long) Float.BYTES * result.length, Pointer.to(result), 0, null, null));
        Arrays.stream(buffers).forEach(buffer -> check(CL.clReleaseMemObject(buffer)));
        Duration wall = Duration.ofNanos(System.nanoTime() - start);
        work.check(result);
        var kernelTimes = Arrays.stream(nanos).summaryStatistics();
        return new EventLeak.Round(
                wall,
                Duration.ofNanos(kernelTimes.getMin()),
                Duration.ofNanos(kernelTimes.getMax()),
                Duration.ofNanos(kernelTimes.getSum() / launches),
                leaked.size());
    }

    private cl_mem buffer(float[] values) {
        return CL.clCreateBuffer(
                context, CL.CL_MEM_COPY_HOST_PTR, (long) Float.BYTES * values.length, Pointer.to(values), null);
    }

    private static long stamp(cl_event event, int which) {
        long[] value = new long[1];
        check(CL.clGetEventProfilingInfo(event, which, Long.BYTES, Pointer.to(value), null));
        return value[0];
    }

    private static void check(int code) {
        if (code != CL.CL_SUCCESS) {
            throw new IllegalStateException(CL.stringFor_errorCode(code));
        }
    }

    @Override
    public void close() {
        leaked.forEach(CL::clReleaseEvent);
        CL.clReleaseKernel(kernel);
        owner.close();
    }
}
