package dev.clockwise.error;

import org.jspecify.annotations.Nullable;

/** An allocation did not fit. Closing buffers or asking for less may help. */
public final class OutOfDeviceMemoryException extends ClException {
    private static final long serialVersionUID = 1;

    public OutOfDeviceMemoryException(int code, String message, @Nullable Throwable cause) {
        super(code, message, cause);
    }

    @Override
    public OutOfDeviceMemoryException withMessage(String message) {
        return new OutOfDeviceMemoryException(code(), message, this);
    }
}
