package dev.clockwise.profiling.model;

import java.util.List;

/**
 * What only the agent sees, since Clockwise's own API checks every call and releases every handle.
 *
 * @param byAgent whether the program was watched by the agent, so that its cures are worded in OpenCL's calls
 * @param failures the calls that returned an error
 * @param unreleased the handles that were still live, by kind
 * @param missedCalls how many calls came faster than the agent could take them in
 */
public record Audit(boolean byAgent, List<Entry> failures, List<Entry> unreleased, long missedCalls) {
    /** The audit of a program that a {@code Profiler} watched. */
    public static final Audit NONE = new Audit(false, List.of(), List.of(), 0);

    public Audit {
        failures = List.copyOf(failures);
        unreleased = List.copyOf(unreleased);
    }

    /** How often a line of the application's code did something. The site is empty where it is not known. */
    public record Entry(String what, String site, long count) {}

    Audit plus(Audit other) {
        return new Audit(
                byAgent || other.byAgent,
                plus(failures, other.failures),
                plus(unreleased, other.unreleased),
                missedCalls + other.missedCalls);
    }

    private static List<Entry> plus(List<Entry> first, List<Entry> second) {
        return Merging.byKey(
                first,
                second,
                entry -> List.of(entry.what, entry.site),
                (a, b) -> new Entry(a.what, a.site, a.count + b.count));
    }
}
