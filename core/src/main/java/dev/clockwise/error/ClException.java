package dev.clockwise.error;

import org.jspecify.annotations.Nullable;

/** A driver call or a command failed. The context stays usable unless the driver itself has given up. */
public sealed class ClException extends RuntimeException
        permits BuildException, NoDeviceException, OutOfDeviceMemoryException {
    private static final long serialVersionUID = 1;

    private final int code;

    public ClException(int code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    /** Returns the OpenCL error code, such as -5 for {@code CL_OUT_OF_RESOURCES}. */
    public int code() {
        return code;
    }

    /** Returns a failure of the same class and code that says more, with this one as its cause. */
    public ClException withMessage(String message) {
        return new ClException(code, message, this);
    }
}
