package dev.clockwise.internal.run;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tickets that were given a few at a time. Joining them only when they are needed keeps a long chain of additions linear. */
final class Dependencies {
    static final Dependencies NONE = new Dependencies(null, List.of());

    private final @Nullable Dependencies earlier;
    private final List<Ticket> added;
    // Racy on purpose: the value is immutable and the same for all.
    private @Nullable List<Ticket> joined;

    private Dependencies(@Nullable Dependencies earlier, List<Ticket> added) {
        this.earlier = earlier;
        this.added = added;
    }

    Dependencies and(List<Ticket> more) {
        // Linking to what is joined alone lets the joined lists before it be collected.
        List<Ticket> known = joined;
        return new Dependencies(this == NONE ? null : known == null ? this : new Dependencies(null, known), more);
    }

    List<Ticket> list() {
        if (earlier == null) {
            return added;
        }
        List<Ticket> known = joined;
        if (known == null) {
            Deque<List<Ticket>> parts = new ArrayDeque<>();
            for (Dependencies part = this; part != null; part = part.earlier) {
                parts.addFirst(part.added);
            }
            known = List.copyOf(parts.stream().flatMap(List::stream).toList());
            joined = known;
        }
        return known;
    }
}
