package dev.clockwise.tools.cli;

import dev.clockwise.Kernel;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What a kernel's source says about the launch that it needs. In doubt it sees a need, which only leads to a question. */
record KernelText(String text) {
    private static final Pattern ID = Pattern.compile("\\bget_(?:global|local|group)_id\\s*\\(\\s*(\\w*)");
    private static final Pattern GROUPS =
            Pattern.compile("\\b(get_(local|group)_(id|size)|get_num_groups|(work_group_)?barrier)\\s*\\(");
    private static final Pattern INTEGER_PIXELS = Pattern.compile("\\b(read|write)_imageu?i\\b");

    /** Returns the program's source without the bodies of the other kernels, unless they are called. */
    static KernelText of(Kernel kernel, String file) {
        String text = kernel.program().sourceText().orElse(file);
        for (String other : kernel.program().kernelNames()) {
            List<MatchResult> mentions = Pattern.compile("\\b" + Pattern.quote(other) + "\\s*\\(")
                    .matcher(text)
                    .results()
                    .toList();
            if (!other.equals(kernel.name()) && mentions.size() == 1) {
                text = withoutBlockAfter(text, mentions.getFirst().end());
            }
        }
        return new KernelText(text);
    }

    private static String withoutBlockAfter(String text, int start) {
        int depth = 0;
        for (int i = start; i < text.length(); i++) {
            if (text.charAt(i) == '{') {
                depth++;
            } else if (text.charAt(i) == '}' && --depth == 0) {
                return text.substring(0, start) + text.substring(i);
            }
        }
        return text;
    }

    int dimensions() {
        return ID.matcher(text)
                .results()
                .mapToInt(id -> id.group(1).matches("0[uU]?") ? 1 : id.group(1).matches("2[uU]?") ? 3 : 2)
                .max()
                .orElse(1);
    }

    boolean usesGroups() {
        return GROUPS.matcher(text).find();
    }

    boolean usesIntegerPixels() {
        return INTEGER_PIXELS.matcher(text).find();
    }
}
