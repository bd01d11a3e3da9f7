package dev.clockwise.internal.driver;

import dev.clockwise.error.ClException;
import dev.clockwise.error.OutOfDeviceMemoryException;
import dev.clockwise.trace.ClCall;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/** The OpenCL error codes that the layers above name, and the exception for any code. */
public final class Codes {
    public static final int OUT_OF_MEMORY = CL.CL_MEM_OBJECT_ALLOCATION_FAILURE;
    public static final int DEVICE_LOST = CL.CL_DEVICE_NOT_AVAILABLE;
    public static final int OUT_OF_RESOURCES = CL.CL_OUT_OF_RESOURCES;
    public static final int DEPENDENCY_FAILED = CL.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

    private Codes() {}

    static void check(ClCall call, int code) {
        if (code != CL.CL_SUCCESS) {
            throw exception(call.toString(), code);
        }
    }

    /** Waits, and returns the call's failure. That does not prove that the driver has stopped, so the call is then made once more. */
    public static @Nullable ClException failureOfWait(Runnable wait) {
        try {
            wait.run();
            return null;
        } catch (ClException first) {
            try {
                wait.run();
            } catch (ClException again) {
                first.addSuppressed(again);
            }
            return first;
        }
    }

    public static ClException exception(String what, int code) {
        String name = CL.stringFor_errorCode(code);
        String message =
                what + " failed with " + (name.startsWith("CL_") ? name : "a vendor's code") + " (" + code + ")";
        return code == OUT_OF_MEMORY || code == CL.CL_OUT_OF_HOST_MEMORY
                ? new OutOfDeviceMemoryException(code, message, null)
                : new ClException(code, message, null);
    }
}
