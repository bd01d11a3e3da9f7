package dev.clockwise.profiling.benchmark;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What NVIDIA's compiler says of a kernel when it is asked to be verbose. A figure that the log lacks is -1. */
record RegisterUse(int registers, long spilledBytes, long stackBytes) {
    static final RegisterUse UNKNOWN = new RegisterUse(-1, -1, -1);

    static RegisterUse in(String log, String kernel) {
        Matcher section = Pattern.compile(
                        "entry function '" + Pattern.quote(kernel) + "'(.*?)(?:entry function|\\z)", Pattern.DOTALL)
                .matcher(log);
        if (!section.find()) {
            return UNKNOWN;
        }
        String text = section.group(1);
        return new RegisterUse(
                numberBefore("registers", text),
                numberBefore("bytes spill stores", text),
                numberBefore("bytes stack frame", text));
    }

    private static int numberBefore(String words, String text) {
        Matcher number = Pattern.compile("\\b(\\d{1,9}) " + words).matcher(text);
        return number.find() ? Integer.parseInt(number.group(1)) : -1;
    }
}
