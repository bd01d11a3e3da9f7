package programs;

import static org.lwjgl.opencl.CL10.clBuildProgram;
import static org.lwjgl.opencl.CL10.clCreateKernel;
import static org.lwjgl.opencl.CL10.clCreateProgramWithSource;

import java.lang.management.ManagementFactory;
import java.nio.IntBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;

/** Adds 3 ten times. With an argument, it counts what its thread allocates in that many more rounds. */
public final class OnLwjgl {
    final long context;
    final long queue;

    OnLwjgl(long queueProperties) {
        PointerBuffer platform = BufferUtils.createPointerBuffer(1);
        PointerBuffer device = BufferUtils.createPointerBuffer(1);
        CL10.clGetPlatformIDs(platform, (IntBuffer) null);
        CL10.clGetDeviceIDs(
                platform.get(0), CL10.CL_DEVICE_TYPE_CPU | CL10.CL_DEVICE_TYPE_GPU, device, (IntBuffer) null);
        context = CL10.clCreateContext(null, device, null, 0, (IntBuffer) null);
        queue = CL10.clCreateCommandQueue(context, device.get(0), queueProperties, (IntBuffer) null);
    }

    public static void main(String[] arguments) {
        OnLwjgl cl = new OnLwjgl(0);
        long program = clCreateProgramWithSource(cl.context, PlainJocl.SOURCE, null);
        clBuildProgram(program, (PointerBuffer) null, "", null, 0);
        long add = clCreateKernel(program, "add", (IntBuffer) null);
        IntBuffer host = BufferUtils.createIntBuffer(64);
        long values = CL10.clCreateBuffer(cl.context, CL10.CL_MEM_COPY_HOST_PTR, host, null);
        CL10.clSetKernelArg1i(add, 0, 3);
        CL10.clSetKernelArg1p(add, 1, values);
        PointerBuffer range = BufferUtils.createPointerBuffer(1).put(0, 64);
        for (int i = 0; i < 10; i++) {
            CL10.clEnqueueNDRangeKernel(cl.queue, add, 1, null, range, null, null, null); // launches
        }
        CL10.clEnqueueReadBuffer(cl.queue, values, true, 0, host, null, null);
        System.out.println("> " + host.get(63));
        if (arguments.length > 0) {
            int rounds = Integer.parseInt(arguments[0]);
            var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
            CL10.clFinish(cl.queue);
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < rounds; i++) {
                CL10.clSetKernelArg1i(add, 0, i);
                CL10.clEnqueueNDRangeKernel(cl.queue, add, 1, null, range, null, null, null);
                CL10.clEnqueueReadBuffer(cl.queue, values, true, 0, host, null, null);
                CL10.clFinish(cl.queue);
            }
            long bytes = threads.getCurrentThreadAllocatedBytes() - before;
            System.out.println("allocated " + bytes);
        }
    }
}
