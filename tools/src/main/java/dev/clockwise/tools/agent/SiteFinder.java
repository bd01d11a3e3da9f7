package dev.clockwise.tools.agent;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the line that a hook was called from. Walking a stack allocates, so another thread does it while the hook waits. */
final class SiteFinder {
    private static final Pattern NOT_THE_PROGRAMS = Pattern.compile(
            "(java|jdk|sun|org\\.jocl(?!\\.samples)|org\\.lwjgl\\.(opencl|system)|com\\.jogamp|jogamp|com\\.aparapi(?!\\.examples))\\..*"
                    + "|dev\\.clockwise\\.(internal\\.|profiling\\.|tools\\.|[A-Z]).*");

    /** Calls that are alike are all looked up this often, and then twice in each doubling of their number. */
    private static final int ALWAYS = 8;

    private static final long PATIENCE_NANOS = 20_000_000;
    private static final long FREE_NANOS = 200_000_000;
    private static final int ELAPSED_FOR_EACH_SPENT = 200;

    private final Counters calls = new Counters();
    private final AtomicBoolean inUse = new AtomicBoolean();
    private final long origin = System.nanoTime();
    private final Thread walker =
            Thread.ofPlatform().name("clockwise-sites").daemon().unstarted(this::answer);
    private long spentNanos;
    private volatile @Nullable Thread asker;
    private volatile long asked;
    private volatile long answered;
    private volatile String site = "";

    void start() {
        siteOf(Thread.currentThread());
        walker.start();
    }

    /** Returns the current thread's site if it is this key's turn, and the walks so far have not taken too long. */
    @Nullable
    String sometimes(long key) {
        long count = calls.add(key);
        boolean due = count <= ALWAYS || Long.bitCount(count - 1) == 1 || Long.bitCount(count) == 1;
        if (!due || !inUse.compareAndSet(false, true)) {
            return null;
        }
        try {
            return spentNanos > FREE_NANOS + (System.nanoTime() - origin) / ELAPSED_FOR_EACH_SPENT ? null : ask();
        } finally {
            inUse.set(false);
        }
    }

    private @Nullable String ask() {
        long start = System.nanoTime();
        long question = asked + 1;
        asker = Thread.currentThread();
        asked = question;
        LockSupport.unpark(walker);
        while (answered != question && System.nanoTime() - start < PATIENCE_NANOS) {
            Native.nap();
        }
        spentNanos += System.nanoTime() - start;
        return answered == question ? site : null;
    }

    private void answer() {
        while (true) {
            long question = asked;
            Thread thread = asker;
            if (thread == null || question == answered) {
                LockSupport.park();
            } else {
                site = siteOf(thread);
                answered = question;
            }
        }
    }

    private static String siteOf(Thread thread) {
        return Stream.of(thread.getStackTrace())
                .filter(frame -> !frame.isNativeMethod() && frame.getFileName() != null)
                .filter(frame -> !NOT_THE_PROGRAMS.matcher(frame.getClassName()).matches())
                .findFirst()
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("");
    }
}
