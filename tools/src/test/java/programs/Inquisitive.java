package programs;

import static org.jocl.CL.CL_COMPLETE;
import static org.jocl.CL.CL_EVENT_REFERENCE_COUNT;
import static org.jocl.CL.CL_MEM_READ_WRITE;
import static org.jocl.CL.CL_MEM_REFERENCE_COUNT;
import static org.jocl.CL.CL_PROFILING_COMMAND_END;
import static org.jocl.CL.CL_QUEUE_PROFILING_ENABLE;
import static org.jocl.CL.CL_QUEUE_PROPERTIES;
import static org.jocl.CL.CL_QUEUE_REFERENCE_COUNT;
import static org.jocl.CL.clCreateBuffer;
import static org.jocl.CL.clCreateCommandQueue;
import static org.jocl.CL.clCreateCommandQueueWithProperties;
import static org.jocl.CL.clCreateUserEvent;
import static org.jocl.CL.clEnqueueNDRangeKernel;
import static org.jocl.CL.clFinish;
import static org.jocl.CL.clGetCommandQueueInfo;
import static org.jocl.CL.clGetEventInfo;
import static org.jocl.CL.clGetEventProfilingInfo;
import static org.jocl.CL.clGetMemObjectInfo;
import static org.jocl.CL.clReleaseEvent;
import static org.jocl.CL.clSetKernelArg;
import static org.jocl.CL.clSetUserEventStatus;
import static org.jocl.CL.clWaitForEvents;

import java.util.Arrays;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_queue_properties;

/** Prints everything in which an agent could give itself away, and makes mistakes without checking. */
@SuppressWarnings("deprecation")
public final class Inquisitive {
    private Inquisitive() {}

    public static void main(String[] arguments) throws InterruptedException {
        PlainJocl cl = new PlainJocl(0);
        cl_kernel add = cl.kernel("add");
        cl_mem values = cl.buffer(new int[] {1, 2, 3, 4});
        print("unset arguments", cl.launch(add, 4, null));
        print("wrong size", clSetKernelArg(add, 0, 2, Pointer.to(new int[1]))); // unchecked
        int[] code = new int[1];
        clCreateBuffer(cl.context, CL_MEM_READ_WRITE, 0, null, code);
        print("empty buffer", code[0]);
        clCreateCommandQueue(cl.context, cl.device, 1L << 20, code);
        print("bad properties", code[0]);
        PlainJocl.bind(add, 5, values);

        cl_event gate = clCreateUserEvent(cl.context, null);
        cl_event held = new cl_event();
        clEnqueueNDRangeKernel(cl.queue, add, 1, null, new long[] {4}, null, 1, new cl_event[] {gate}, held);
        print("references while held", references(held));
        clSetUserEventStatus(gate, CL_COMPLETE);
        clWaitForEvents(1, new cl_event[] {held});
        print("timestamp", clGetEventProfilingInfo(held, CL_PROFILING_COMMAND_END, 8, Pointer.to(new long[1]), null));
        cl.launch(add, 4, null);
        print("result", Arrays.toString(cl.read(values, new int[4])));
        clFinish(cl.queue);
        // The driver's own threads let go of a command a little after it ends.
        Thread.sleep(300);
        print("references", references(held));
        clReleaseEvent(held);
        clReleaseEvent(gate);
        int[] count = new int[1];
        clGetCommandQueueInfo(cl.queue, CL_QUEUE_REFERENCE_COUNT, 4, Pointer.to(count), null);
        print("queue's references", count[0]);
        clGetMemObjectInfo(values, CL_MEM_REFERENCE_COUNT, 4, Pointer.to(count), null);
        print("buffer's references", count[0]);
        describe(cl.queue);
        describe(clCreateCommandQueueWithProperties(cl.context, cl.device, null, null));
        for (long flags : new long[] {org.jocl.CL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE}) {
            cl_queue_properties properties = new cl_queue_properties();
            properties.addProperty(CL_QUEUE_PROPERTIES, flags);
            describe(clCreateCommandQueueWithProperties(cl.context, cl.device, properties, null));
        }
        for (String name : new String[] {"org/slf4j/Logger", "dev/clockwise/Context", "picocli/CommandLine"}) {
            print(name, Thread.currentThread().getContextClassLoader().getResource(name + ".class"));
        }
    }

    private static int references(cl_event event) {
        int[] count = new int[1];
        clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, 4, Pointer.to(count), null);
        return count[0];
    }

    private static void describe(cl_command_queue queue) {
        long[] value = new long[8];
        long[] size = new long[1];
        clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, 8, Pointer.to(value), null);
        print("properties", value[0]);
        int propertiesArray = 0x1098;
        int code = clGetCommandQueueInfo(queue, propertiesArray, 64, Pointer.to(value), size);
        print("list", code + " " + Arrays.toString(Arrays.copyOf(value, (int) size[0] / 8)));
    }

    private static void print(String what, Object value) {
        System.out.println("> " + what + ": " + value);
    }
}
