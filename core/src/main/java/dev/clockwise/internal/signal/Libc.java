package dev.clockwise.internal.signal;

import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The running process, as the C library and the kernel show it. */
final class Libc {
    private Libc() {}

    static NativeLibrary load() {
        return NativeLibrary.getProcess();
    }

    static int call(String function, @Nullable Object... arguments) {
        return load().getFunction(function).invokeInt(arguments);
    }

    /** Returns the files mapped into this process, or nothing where /proc is not mounted. */
    static String mappings() {
        try {
            return Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}
