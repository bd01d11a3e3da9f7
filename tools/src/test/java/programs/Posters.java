package programs;

import static org.jocl.CL.CL_DEVICE_PARTITION_EQUALLY;
import static org.jocl.CL.CL_DEVICE_PARTITION_MAX_SUB_DEVICES;
import static org.jocl.CL.CL_MEM_READ_WRITE;
import static org.jocl.CL.CL_PROFILING_COMMAND_END;
import static org.jocl.CL.CL_QUEUE_PROFILING_ENABLE;
import static org.jocl.CL.CL_SUCCESS;
import static org.jocl.CL.CL_TRUE;
import static org.jocl.CL.clCreateBuffer;
import static org.jocl.CL.clCreateCommandQueue;
import static org.jocl.CL.clCreateContext;
import static org.jocl.CL.clCreateSubDevices;
import static org.jocl.CL.clEnqueueNDRangeKernel;
import static org.jocl.CL.clEnqueueWriteBuffer;
import static org.jocl.CL.clFinish;
import static org.jocl.CL.clFlush;
import static org.jocl.CL.clGetDeviceInfo;
import static org.jocl.CL.clGetEventProfilingInfo;
import static org.jocl.CL.clReleaseMemObject;

import java.util.Random;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_device_partition_property;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** The mistakes of the forum threads, as their posters wrote them. */
@SuppressWarnings("deprecation")
public final class Posters {
    private Posters() {}

    public static void main(String[] arguments) {
        PlainJocl cl = new PlainJocl(arguments[0].equals("event-leak") ? CL_QUEUE_PROFILING_ENABLE : 0);
        switch (arguments[0]) {
            case "event-leak" -> eventLeak(cl);
            case "first-launch" -> firstLaunch(cl);
            case "launch-overhead" -> launchOverhead(cl);
            case "multi-device" -> multiDevice(cl);
            case "blocking-read" -> blockingRead(cl);
            default -> transfersIncluded(cl);
        }
    }

    private static void eventLeak(PlainJocl cl) {
        cl_kernel add = cl.kernel("add");
        for (int round = 0; round < 5; round++) {
            cl_mem image = cl.buffer(new int[512 * 512]);
            PlainJocl.bind(add, 1, image);
            for (int i = 0; i < 100; i++) {
                cl_event event = new cl_event();
                clEnqueueNDRangeKernel(cl.queue, add, 1, null, new long[] {512 * 512}, null, 0, null, event); // leaks
                clFinish(cl.queue);
                clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, Pointer.to(new long[1]), null);
            }
            clReleaseMemObject(image);
        }
    }

    private static void firstLaunch(PlainJocl cl) {
        cl_kernel add = cl.kernel("add");
        PlainJocl.bind(add, 1, clCreateBuffer(cl.context, CL_MEM_READ_WRITE, 4L << 16, null, null));
        for (long group = 1; group <= 32; group++) {
            for (int i = 0; i < 3; i++) {
                clEnqueueNDRangeKernel(
                        cl.queue, add, 1, null, new long[] {64 * group}, new long[] {group}, 0, null, null);
                clFinish(cl.queue);
            }
        }
    }

    private static void launchOverhead(PlainJocl cl) {
        cl_kernel add = cl.kernel("add");
        PlainJocl.bind(add, 1, cl.buffer(new int[64]));
        for (int i = 0; i < 50_000; i++) {
            cl.launch(add, 64, null);
            clFinish(cl.queue); // waits each time
        }
    }

    private static void multiDevice(PlainJocl cl) {
        cl_device_partition_property equally = new cl_device_partition_property();
        equally.addProperty(CL_DEVICE_PARTITION_EQUALLY, 1);
        int[] count = new int[1];
        clGetDeviceInfo(cl.device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 4, Pointer.to(count), null);
        if (count[0] < 2 || clCreateSubDevices(cl.device, equally, 0, null, count) != CL_SUCCESS) {
            System.out.println("one device");
            return;
        }
        cl_device_id[] parts = new cl_device_id[count[0]];
        clCreateSubDevices(cl.device, equally, parts.length, parts, null);
        for (int part = 0; part < 2; part++) {
            cl_context context = clCreateContext(null, 1, new cl_device_id[] {parts[part]}, null, null, null);
            cl_command_queue queue = clCreateCommandQueue(context, parts[part], 0, null);
            cl_kernel spin = PlainJocl.kernel(context, PlainJocl.SOURCE, "spin");
            PlainJocl.bind(spin, 20_000, clCreateBuffer(context, CL_MEM_READ_WRITE, 4096, null, null));
            for (long end = System.nanoTime() + 1_000_000_000; System.nanoTime() < end; ) {
                clEnqueueNDRangeKernel(queue, spin, 1, null, new long[] {1024}, new long[] {64}, 0, null, null);
                clFinish(queue);
            }
        }
    }

    private static void blockingRead(PlainJocl cl) {
        cl_kernel spin = cl.kernel("spin");
        int[] level = new Random(1).ints(300 * 300).toArray();
        cl_mem values = cl.buffer(level);
        PlainJocl.bind(spin, 200_000_000, values);
        for (int i = 0; i < 4; i++) {
            cl.launch(spin, 1, null);
            clFlush(cl.queue);
            cl.read(values, level);
        }
    }

    private static void transfersIncluded(PlainJocl cl) {
        cl_kernel add = cl.kernel("add");
        int[] frame = new Random(1).ints(4 << 20).toArray();
        cl_mem values = cl.buffer(frame);
        PlainJocl.bind(add, 1, values);
        for (int i = 0; i < 150; i++) {
            clEnqueueWriteBuffer(cl.queue, values, CL_TRUE, 0, 4L * frame.length, Pointer.to(frame), 0, null, null);
            cl.launch(add, 4096, null);
            cl.read(values, frame);
        }
    }
}
