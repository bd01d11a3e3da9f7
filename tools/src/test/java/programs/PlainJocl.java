package programs;

import static org.jocl.CL.CL_DEVICE_TYPE_CPU;
import static org.jocl.CL.CL_DEVICE_TYPE_GPU;
import static org.jocl.CL.CL_MEM_COPY_HOST_PTR;
import static org.jocl.CL.CL_SUCCESS;
import static org.jocl.CL.CL_TRUE;
import static org.jocl.CL.clBuildProgram;
import static org.jocl.CL.clCreateBuffer;
import static org.jocl.CL.clCreateCommandQueue;
import static org.jocl.CL.clCreateContext;
import static org.jocl.CL.clCreateKernel;
import static org.jocl.CL.clCreateProgramWithSource;
import static org.jocl.CL.clEnqueueNDRangeKernel;
import static org.jocl.CL.clEnqueueReadBuffer;
import static org.jocl.CL.clGetDeviceIDs;
import static org.jocl.CL.clGetPlatformIDs;
import static org.jocl.CL.clReleaseProgram;
import static org.jocl.CL.clSetKernelArg;

import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;

/** The set-up that every program on plain JOCL begins with. */
@SuppressWarnings("deprecation")
final class PlainJocl {
    static final String SOURCE = """
            kernel void add(int amount, global int* values) { values[get_global_id(0)] += amount; }
            kernel void spin(int rounds, global uint* values) {
                uint x = values[get_global_id(0)];
                for (int i = 0; i < rounds; i++) x = x * 1664525u + (x >> 7) + 1013904223u;
                values[get_global_id(0)] = x;
            }
            """;

    final cl_device_id device;
    final cl_context context;
    final cl_command_queue queue;

    PlainJocl(long queueProperties) {
        device = firstDevice();
        context = clCreateContext(null, 1, new cl_device_id[] {device}, null, null, null);
        queue = clCreateCommandQueue(context, device, queueProperties, null);
    }

    static cl_device_id firstDevice() {
        int[] count = new int[1];
        cl_platform_id[] platforms = new cl_platform_id[16];
        clGetPlatformIDs(platforms.length, platforms, count);
        cl_device_id[] devices = new cl_device_id[1];
        for (long type : new long[] {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU}) {
            for (int i = 0; i < count[0]; i++) {
                if (clGetDeviceIDs(platforms[i], type, 1, devices, null) == CL_SUCCESS) {
                    return devices[0];
                }
            }
        }
        throw new AssertionError("no device");
    }

    cl_kernel kernel(String name) {
        return kernel(context, SOURCE, name);
    }

    static cl_kernel kernel(cl_context context, String source, String name) {
        cl_program program = clCreateProgramWithSource(context, 1, new String[] {source}, null, null);
        clBuildProgram(program, 0, null, null, null, null);
        cl_kernel kernel = clCreateKernel(program, name, null);
        clReleaseProgram(program);
        return kernel;
    }

    cl_mem buffer(int[] values) {
        return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4L * values.length, Pointer.to(values), null);
    }

    static void bind(cl_kernel kernel, int scalar, cl_mem values) {
        clSetKernelArg(kernel, 0, Sizeof.cl_int, Pointer.to(new int[] {scalar}));
        clSetKernelArg(kernel, 1, Sizeof.cl_mem, Pointer.to(values));
    }

    int launch(cl_kernel kernel, long items, cl_event event) {
        return clEnqueueNDRangeKernel(queue, kernel, 1, null, new long[] {items}, null, 0, null, event);
    }

    int[] read(cl_mem buffer, int[] into) {
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4L * into.length, Pointer.to(into), 0, null, null);
        return into;
    }
}
