package dev.clockwise.tools.cli;

import dev.clockwise.Parameter;

/** What has to be made for a parameter. */
enum ParameterKind {
    BUFFER,
    LOCAL,
    IMAGE,
    SAMPLER,
    VALUE;

    static ParameterKind of(Parameter parameter) {
        String declaration = parameter.declaration();
        return switch (declaration.substring(0, declaration.indexOf(' '))) {
            case "global", "constant" -> BUFFER;
            case "local" -> LOCAL;
            case "read_only", "write_only", "read_write" -> IMAGE;
            // A sampler is the one value that has no size, under whatever typedef.
            default -> parameter.bytes() == 0 ? SAMPLER : VALUE;
        };
    }
}
