package dev.clockwise.internal.queue;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Dependencies that were given a few at a time. Joining them only when they are needed keeps a long chain of additions linear. */
final class Dependencies {
    static final Dependencies NONE = new Dependencies(null, List.of());

    private final @Nullable Dependencies earlier;
    private final List<Completion> added;
    // Racy on purpose: the value is immutable and the same for all.
    private @Nullable List<Completion> joined;

    private Dependencies(@Nullable Dependencies earlier, List<Completion> added) {
        this.earlier = earlier;
        this.added = added;
    }

    Dependencies and(List<Completion> more) {
        // Linking to what is joined alone lets the joined lists before it be collected.
        List<Completion> known = joined;
        return new Dependencies(this == NONE ? null : known == null ? this : new Dependencies(null, known), more);
    }

    List<Completion> list() {
        if (earlier == null) {
            return added;
        }
        List<Completion> known = joined;
        if (known == null) {
            Deque<List<Completion>> parts = new ArrayDeque<>();
            for (Dependencies part = this; part != null; part = part.earlier) {
                parts.addFirst(part.added);
            }
            known = List.copyOf(parts.stream().flatMap(List::stream).toList());
            joined = known;
        }
        return known;
    }
}
