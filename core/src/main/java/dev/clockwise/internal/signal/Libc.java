package dev.clockwise.internal.signal;

import dev.clockwise.internal.util.Downcall;
import java.io.IOException;
import java.lang.foreign.Linker;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The running process, as the C library and the kernel show it. */
final class Libc {
    private Libc() {}

    static int call(String function, long... arguments) {
        return (int) Downcall.call(Linker.nativeLinker().defaultLookup().findOrThrow(function), arguments);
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
