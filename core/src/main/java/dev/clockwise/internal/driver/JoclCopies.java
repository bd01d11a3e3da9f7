package dev.clockwise.internal.driver;

import dev.clockwise.internal.signal.Libc;
import dev.clockwise.internal.util.Daemons;
import java.io.File;

/** Deletes the copies of JOCL's native library in the temporary folder, which JOCL does only at a clean exit. */
final class JoclCopies {
    private static final String NAME =
            "(lib)?JOCL_[\\w-]+-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\.(so|dylib|dll)";

    /** A younger copy may be one that another JVM has yet to load. */
    private static final long STALE_MILLIS = 60_000;

    private JoclCopies() {}

    /** Unix keeps a loaded library that is deleted. Windows refuses to delete it, so there a later start does. */
    static void deleteInBackground() {
        Daemons.thread("clean-up", JoclCopies::delete).start();
    }

    private static void delete() {
        File folder = new File(System.getProperty("java.io.tmpdir"));
        File[] copies = folder.listFiles((_, name) -> name.contains("JOCL_") && name.matches(NAME));
        for (File copy : copies == null ? new File[0] : copies) {
            if (System.currentTimeMillis() - copy.lastModified() > STALE_MILLIS || Libc.hasLoaded(copy.getName())) {
                boolean _ = copy.delete();
            }
        }
    }
}
