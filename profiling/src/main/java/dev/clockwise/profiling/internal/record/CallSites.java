package dev.clockwise.profiling.internal.record;

import dev.clockwise.Context;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;

/** Finds the line of the application's code that does something most often. It walks the stack ever more rarely. */
final class CallSites {
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    private static final int MOST_SITES = 8;

    private final Map<String, Long> weights = new HashMap<>();
    private long count;
    private long lastWalk;

    /** Takes note of one more time, on the application's thread. */
    void note() {
        // The gaps grow by a quarter, and so fall on every step of a short cycle in turn.
        if (++count > lastWalk + lastWalk / 4) {
            String site = current();
            if (!site.isEmpty() && (weights.size() < MOST_SITES || weights.containsKey(site))) {
                weights.put(site, weights.getOrDefault(site, 0L) + count - lastWalk);
            }
            lastWalk = count;
        }
    }

    String commonest() {
        return weights.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse("");
    }

    /** Returns the innermost frame of the application's, or nothing on a thread of Clockwise's own. */
    static String current() {
        if (Thread.currentThread() instanceof StandIn standIn) {
            return standIn.site();
        }
        StackWalker.StackFrame frame = WALKER.walk(
                        frames -> frames.filter(CallSites::isApplications).findFirst())
                .orElse(null);
        if (frame == null) {
            return "";
        }
        String file = frame.getFileName();
        return file == null || frame.getLineNumber() < 0
                ? frame.getClassName()
                : file.concat(":").concat(Integer.toString(frame.getLineNumber()));
    }

    /** Code in Clockwise's packages is the application's if it comes from elsewhere, as tests do. */
    private static boolean isApplications(StackWalker.StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        String name = type.getName();
        if (name.startsWith("java.") || name.startsWith("jdk.")) {
            return false;
        }
        ProtectionDomain home = type.getProtectionDomain();
        return !name.startsWith("dev.clockwise.")
                || !(home.equals(Context.class.getProtectionDomain())
                        || home.equals(CallSites.class.getProtectionDomain()));
    }
}
