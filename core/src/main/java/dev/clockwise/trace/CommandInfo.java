package dev.clockwise.trace;

import org.jspecify.annotations.Nullable;

/**
 * What a command is, apart from any one run of it.
 *
 * @param name its label, or else the kernel's name or a word such as {@code read}
 * @param kernel the kernel's name, for a launch
 * @param shape the range, for a launch
 * @param scalars a hash of a launch's scalar arguments, which often decide how long it takes; otherwise 0
 * @param bytes how many it moves; 0 for a launch
 * @param privateBytes the private memory of each of a launch's work-items, as far as the driver tells
 */
public record CommandInfo(
        CommandKind kind,
        String name,
        @Nullable String kernel,
        @Nullable LaunchShape shape,
        long scalars,
        long bytes,
        long privateBytes) {}
