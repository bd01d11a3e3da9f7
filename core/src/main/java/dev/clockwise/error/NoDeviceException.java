package dev.clockwise.error;

import org.jspecify.annotations.Nullable;

/** There is no OpenCL loader, no driver, or no device that matches. The message says what to install or choose. */
public final class NoDeviceException extends ClException {
    private static final long serialVersionUID = 1;
    private static final int DEVICE_NOT_FOUND = -1;

    public NoDeviceException(String message, @Nullable Throwable cause) {
        super(DEVICE_NOT_FOUND, message, cause);
    }
}
