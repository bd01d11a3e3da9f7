package dev.clockwise.internal.program;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file's lines, and what may keep it from being compiled twice.
 *
 * @param guard the {@code #if} or {@code #ifndef} around the whole file, if there is one
 * @param renumbers whether it has a {@code #line} of its own
 */
record Header(
        List<Lines.Line> lines, Lines.@Nullable Line guard, boolean once, boolean conditional, boolean renumbers) {
    static Header of(String name, String text) {
        List<Lines.Line> lines = Lines.of(name, text);
        boolean once = false;
        boolean conditional = false;
        boolean renumbers = false;
        Lines.Line guard = null;
        int outermostLines = 0;
        int depth = 0;
        for (Lines.Line line : lines) {
            once |= line.isPragmaOnce();
            conditional |= line.opensBranch();
            renumbers |= line.renumbers();
            if (depth == 0 ? !line.isBlank() : depth == 1 && line.switchesBranch()) {
                guard = ++outermostLines == 1 && line.opensBranch() ? line : null;
            }
            depth += line.nesting();
        }
        return new Header(lines, guard, once, conditional || once, renumbers);
    }

    boolean isGuarded() {
        return once || guard != null;
    }
}
