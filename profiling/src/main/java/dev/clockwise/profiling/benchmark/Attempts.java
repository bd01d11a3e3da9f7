package dev.clockwise.profiling.benchmark;

import dev.clockwise.error.BuildException;
import dev.clockwise.error.ClException;
import org.jspecify.annotations.Nullable;

/** Tries a build or a launch that may well be refused. */
final class Attempts {
    interface Attempt {
        /** Returns what is wrong with the outcome, or null. */
        @Nullable
        String make();
    }

    private Attempts() {}

    /** Returns why it failed, or null, and leaves the queue usable. */
    static @Nullable String problemWith(Waits waits, Attempt attempt) {
        try {
            return attempt.make();
        } catch (BuildException e) {
            return e.log()
                    .lines()
                    .filter(line -> line.contains("error"))
                    .findFirst()
                    .orElse("it does not build");
        } catch (IllegalArgumentException e) {
            return e.getMessage();
        } catch (ClException e) {
            acknowledge(waits);
            return e.getMessage();
        }
    }

    /** Clears the failure from the queue. A driver that has given up fails the second time too, which ends the search. */
    private static void acknowledge(Waits waits) {
        try {
            waits.finish();
        } catch (ClException e) {
            waits.finish();
        }
    }
}
