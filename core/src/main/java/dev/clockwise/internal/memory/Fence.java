package dev.clockwise.internal.memory;

import java.util.List;

/** Work that every later use of some memory must come after, although the user did not say so. Asked with the context's lock held. */
public interface Fence {
    boolean hasEnded();

    /** Returns whether it has ended and left the memory's contents wrong. */
    boolean hasFailed();

    /** Returns whether it cannot end before an earlier fence has, and so stands for that. */
    default boolean supersedes(Fence earlier) {
        return false;
    }

    /** Adds it to a list in place of those that are passed or that it stands for, so that a loop does not grow the list. */
    default void addTo(List<Fence> fences) {
        fences.removeIf(earlier -> (earlier.hasEnded() && !earlier.hasFailed()) || supersedes(earlier));
        fences.add(this);
    }
}
