package programs;

import static org.jocl.CL.CL_TRUE;
import static org.jocl.CL.clEnqueueWriteBuffer;
import static org.jocl.CL.clReleaseMemObject;

import java.util.ArrayList;
import java.util.List;
import org.jocl.Pointer;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** Transfers pinned arrays on several threads, a virtual one too, while another keeps the collector busy. */
public final class Pinning {
    public static final int THREADS = 3;
    public static final int ROUNDS = 1500;

    static volatile Object garbage;

    private Pinning() {}

    public static void main(String[] arguments) throws InterruptedException {
        PlainJocl cl = new PlainJocl(0);
        Thread.ofPlatform().daemon().start(() -> {
            while (true) {
                garbage = new byte[4096];
            }
        });
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            cl_kernel add = cl.kernel("add");
            threads.add((i == 0 ? Thread.ofVirtual() : Thread.ofPlatform()).start(() -> work(cl, add)));
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static void work(PlainJocl cl, cl_kernel add) {
        int[] values = new int[256];
        cl_mem buffer = cl.buffer(values);
        for (int round = 0; round < ROUNDS; round++) {
            clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 0, 1024, Pointer.to(values), 0, null, null);
            PlainJocl.bind(add, 2, buffer);
            cl.launch(add, values.length, null);
            cl.read(buffer, values);
        }
        clReleaseMemObject(buffer);
        System.out.println("> " + values[255]);
    }
}
