package programs;

import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLKernel;
import java.nio.IntBuffer;

/** Adds 3 ten times. */
public final class OnJogamp {
    private OnJogamp() {}

    public static void main(String[] arguments) {
        CLContext context = CLContext.create();
        CLCommandQueue queue = context.getMaxFlopsDevice().createCommandQueue();
        CLBuffer<IntBuffer> values = context.createIntBuffer(64);
        CLKernel add = context.createProgram(PlainJocl.SOURCE)
                .build()
                .createCLKernel("add")
                .putArg(3)
                .putArg(values);
        queue.putWriteBuffer(values, false);
        for (int i = 0; i < 10; i++) {
            queue.put1DRangeKernel(add, 0, 64, 0); // launches
        }
        queue.putReadBuffer(values, true);
        System.out.println("> " + values.getBuffer().get(63));
        context.release();
    }
}
