package dev.clockwise.internal.driver;

import dev.clockwise.error.ClException;
import dev.clockwise.error.OutOfDeviceMemoryException;
import org.jocl.CL;

/** The OpenCL error codes that the layers above name, and the exception for any code. */
public final class Codes {
    public static final int OUT_OF_MEMORY = CL.CL_MEM_OBJECT_ALLOCATION_FAILURE;
    public static final int INVALID_VALUE = CL.CL_INVALID_VALUE;
    public static final int OUT_OF_RESOURCES = CL.CL_OUT_OF_RESOURCES;
    public static final int DEPENDENCY_FAILED = CL.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

    private Codes() {}

    public static ClException exception(String what, int code) {
        String name = CL.stringFor_errorCode(code);
        String message =
                what + " failed with " + (name.startsWith("CL_") ? name : "a vendor's code") + " (" + code + ")";
        return code == OUT_OF_MEMORY || code == CL.CL_OUT_OF_HOST_MEMORY
                ? new OutOfDeviceMemoryException(code, message, null)
                : new ClException(code, message, null);
    }
}
