package programs;

import static org.jocl.CL.CL_COMPLETE;
import static org.jocl.CL.CL_FALSE;
import static org.jocl.CL.CL_MEM_COPY_HOST_PTR;
import static org.jocl.CL.CL_MEM_OBJECT_IMAGE2D;
import static org.jocl.CL.CL_RGBA;
import static org.jocl.CL.CL_TRUE;
import static org.jocl.CL.CL_UNSIGNED_INT8;
import static org.jocl.CL.clCreateImage;
import static org.jocl.CL.clCreateUserEvent;
import static org.jocl.CL.clEnqueueMarkerWithWaitList;
import static org.jocl.CL.clEnqueueReadBuffer;
import static org.jocl.CL.clEnqueueWriteBuffer;
import static org.jocl.CL.clEnqueueWriteImage;
import static org.jocl.CL.clFinish;
import static org.jocl.CL.clReleaseEvent;
import static org.jocl.CL.clSetEventCallback;
import static org.jocl.CL.clSetUserEventStatus;

import java.nio.ByteBuffer;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import org.jocl.Pointer;
import org.jocl.cl_event;
import org.jocl.cl_image_desc;
import org.jocl.cl_image_format;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** Valid programs that look like mistakes to an agent that cuts corners. */
@SuppressWarnings("deprecation")
public final class Innocent {
    private static final int SIDE = 256;

    private Innocent() {}

    public static void main(String[] arguments) throws InterruptedException {
        PlainJocl cl = new PlainJocl(0);
        tiles(cl);
        relay(cl);
        callbacks(cl);
    }

    /** Uploads tiles of a wide picture that differ only in their last row, to an image with an unused depth. */
    private static void tiles(PlainJocl cl) {
        int[] picture = new Random(1).ints(4 * SIDE * SIDE).toArray();
        cl_image_format format = new cl_image_format();
        format.image_channel_order = CL_RGBA;
        format.image_channel_data_type = CL_UNSIGNED_INT8;
        cl_image_desc shape = new cl_image_desc();
        shape.image_type = CL_MEM_OBJECT_IMAGE2D;
        shape.image_width = SIDE;
        shape.image_height = SIDE;
        shape.image_depth = 2;
        cl_mem image = clCreateImage(cl.context, CL_MEM_COPY_HOST_PTR, format, shape, Pointer.to(picture), null);
        for (int i = 0; i < 20; i++) {
            picture[4 * SIDE * (SIDE - 1)]++;
            clEnqueueWriteImage(
                    cl.queue,
                    image,
                    CL_TRUE,
                    new long[3],
                    new long[] {SIDE, SIDE, 1},
                    16L * SIDE,
                    0,
                    Pointer.to(picture),
                    0,
                    null,
                    null);
        }
    }

    /** Queues reads and writes through one host buffer before any has run. */
    private static void relay(PlainJocl cl) {
        cl_kernel add = cl.kernel("add");
        cl_mem values = cl.buffer(new int[1024]);
        PlainJocl.bind(add, 1, values);
        Pointer host = Pointer.to(ByteBuffer.allocateDirect(4096));
        cl_event gate = clCreateUserEvent(cl.context, null);
        clEnqueueMarkerWithWaitList(cl.queue, 1, new cl_event[] {gate}, null);
        for (int i = 0; i < 20; i++) {
            cl.launch(add, 1024, null);
            clEnqueueReadBuffer(cl.queue, values, CL_FALSE, 0, 4096, host, 0, null, null);
            clEnqueueWriteBuffer(cl.queue, values, CL_FALSE, 0, 4096, host, 0, null, null);
        }
        clSetUserEventStatus(gate, CL_COMPLETE);
        System.out.println("> " + cl.read(values, new int[1024])[0]);
    }

    private static void callbacks(PlainJocl cl) throws InterruptedException {
        cl_kernel spin = cl.kernel("spin");
        PlainJocl.bind(spin, 100_000, cl.buffer(new int[4]));
        CountDownLatch called = new CountDownLatch(20);
        for (int i = 0; i < 20; i++) {
            cl_event event = new cl_event();
            cl.launch(spin, 4, event);
            clSetEventCallback(
                    event,
                    CL_COMPLETE,
                    (ended, _, _) -> {
                        clReleaseEvent(ended);
                        called.countDown();
                    },
                    null);
        }
        clFinish(cl.queue);
        called.await();
    }
}
