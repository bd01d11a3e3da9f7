package programs;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;

/** Adds 3 ten times, in a native library that keeps its programs until the process exits. */
@SuppressWarnings("restricted")
public final class OnClblast {
    private OnClblast() {}

    public static SymbolLookup library() {
        return SymbolLookup.libraryLookup("libclblast.so.1", Arena.global());
    }

    public static void main(String[] arguments) throws Throwable {
        MethodHandle saxpy = Linker.nativeLinker()
                .downcallHandle(
                        library().findOrThrow("CLBlastSaxpy"),
                        FunctionDescriptor.of(
                                JAVA_INT,
                                JAVA_LONG,
                                JAVA_FLOAT,
                                JAVA_LONG,
                                JAVA_LONG,
                                JAVA_LONG,
                                JAVA_LONG,
                                JAVA_LONG,
                                JAVA_LONG,
                                JAVA_LONG,
                                JAVA_LONG));
        OnLwjgl cl = new OnLwjgl(0);
        float[] host = new float[64];
        long y = CL10.clCreateBuffer(cl.context, CL10.CL_MEM_COPY_HOST_PTR, host, null);
        Arrays.fill(host, 1);
        long x = CL10.clCreateBuffer(cl.context, CL10.CL_MEM_COPY_HOST_PTR, host, null);
        PointerBuffer queue = BufferUtils.createPointerBuffer(1).put(0, cl.queue);
        for (int i = 0; i < 10; i++) {
            saxpy.invoke(64L, 3f, x, 0L, 1L, y, 0L, 1L, queue.address(), 0L); // launches
        }
        CL10.clEnqueueReadBuffer(cl.queue, y, true, 0, host, null, null);
        System.out.println("> " + (int) host[63]);
    }
}
