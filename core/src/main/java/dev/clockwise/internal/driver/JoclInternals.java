package dev.clockwise.internal.driver;

import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.ClCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.Pointer;
import org.jocl.cl_kernel;

/**
 * The private parts of JOCL that Clockwise needs. JOCL's public non-blocking transfers park a thread each to keep the
 * host memory alive; the native methods beneath them do not, and leave that to the caller.
 */
final class JoclInternals {
    private static final Method[] WRAPPERS = CL.class.getMethods();

    static final MethodHandle READ_BUFFER = nativeMethod("clEnqueueReadBuffer");
    static final MethodHandle WRITE_BUFFER = nativeMethod("clEnqueueWriteBuffer");
    static final MethodHandle READ_RECT = nativeMethod("clEnqueueReadBufferRect");
    static final MethodHandle WRITE_RECT = nativeMethod("clEnqueueWriteBufferRect");
    static final MethodHandle READ_IMAGE = nativeMethod("clEnqueueReadImage");
    static final MethodHandle WRITE_IMAGE = nativeMethod("clEnqueueWriteImage");
    static final MethodHandle UNMAP = nativeMethod("clEnqueueUnmapMemObject");

    private static final VarHandle ADDRESS = address();

    /** A call through one of the method handles. */
    interface Invocation {
        int invoke() throws Throwable;
    }

    private JoclInternals() {}

    static int invoke(Invocation invocation) {
        try {
            return invocation.invoke();
        } catch (Throwable e) {
            throw Failures.unchecked(e);
        }
    }

    static <T extends NativePointerObject> T pointAt(T object, long address) {
        ADDRESS.set(object, address);
        return object;
    }

    /**
     * Returns a pointer that has the buffer's address in it, which spares each call an upcall from JOCL to look for it. JOCL stores the
     * address of whatever is passed by reference, even in a call that is then refused, as this one is for want of a kernel.
     */
    static Pointer resolved(ByteBuffer direct) {
        Pointer pointer = Pointer.to(direct);
        Gate.OPEN.pass(
                ClCall.GET_KERNEL_INFO,
                () -> CL.clGetKernelInfo(new cl_kernel(), CL.CL_KERNEL_NUM_ARGS, 0, Pointer.to(pointer), null));
        return pointer;
    }

    private static MethodHandle nativeMethod(String function) {
        try {
            // Each has the signature of the public method that wraps it.
            for (Method wrapper : WRAPPERS) {
                if (wrapper.getName().equals(function)) {
                    MethodType type = MethodType.methodType(int.class, wrapper.getParameterTypes());
                    return lookupIn(CL.class).findStatic(CL.class, function + "Native", type);
                }
            }
            throw new NoSuchMethodException(function);
        } catch (ReflectiveOperationException e) {
            throw wrongVersion(e);
        }
    }

    private static VarHandle address() {
        try {
            return lookupIn(NativePointerObject.class)
                    .findVarHandle(NativePointerObject.class, "nativePointer", long.class);
        } catch (ReflectiveOperationException e) {
            throw wrongVersion(e);
        }
    }

    private static MethodHandles.Lookup lookupIn(Class<?> type) throws IllegalAccessException {
        return MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    }

    private static LinkageError wrongVersion(ReflectiveOperationException cause) {
        return new LinkageError("Clockwise needs JOCL 2.0.6; check which version the build resolves", cause);
    }
}
