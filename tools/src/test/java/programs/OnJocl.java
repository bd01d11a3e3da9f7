package programs;

import static org.jocl.CL.clEnqueueNDRangeKernel;

import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** Adds 3 ten times. */
public final class OnJocl {
    private OnJocl() {}

    public static void main(String[] arguments) {
        PlainJocl cl = new PlainJocl(0);
        cl_kernel add = cl.kernel("add");
        cl_mem values = cl.buffer(new int[64]);
        PlainJocl.bind(add, 3, values);
        for (int i = 0; i < 10; i++) {
            clEnqueueNDRangeKernel(cl.queue, add, 1, null, new long[] {64}, null, 0, null, null); // launches
        }
        System.out.println("> " + cl.read(values, new int[64])[63]);
    }
}
