package dev.clockwise.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** The memory of this process, the driver's included. */
public final class ProcessMemory {
    private ProcessMemory() {}

    /** Returns the resident bytes, where the system says. */
    public static OptionalLong resident() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"))) {
            return lines.filter(line -> line.startsWith("VmRSS:"))
                    .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                    .findAny();
        } catch (IOException e) {
            return OptionalLong.empty();
        }
    }
}
