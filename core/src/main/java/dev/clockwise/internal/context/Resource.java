package dev.clockwise.internal.context;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.error.ClException;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.Activity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Something that a context owns. Closing it refuses new uses at once; it is freed when the last use has ended, so that no
 * thread or held command ever gives the driver a released handle.
 */
public abstract class Resource {
    private static final AtomicLong IDS = new AtomicLong();

    protected final NativeContext context;
    private final long id = IDS.incrementAndGet();
    private final @Nullable Resource parent;
    private final @Nullable Throwable origin;
    private volatile boolean closed;

    @GuardedBy("context.lock")
    private @Nullable Set<Resource> children;

    /** Being open counts as one, and so does each child. */
    @GuardedBy("context.lock")
    private int uses = 1;

    protected Resource(NativeContext context, @Nullable Resource parent) {
        this.context = context;
        this.parent = parent;
        this.origin = context.isDebugging() ? new Throwable() : null;
    }

    /** Hands a new resource to its context, or to its parent, which the caller has found open under the lock. */
    public static <R extends Resource> R register(R resource) {
        Resource made = resource;
        if (made.parent == null) {
            made.context.own(made);
        } else {
            made.parent.addChild(made);
        }
        return resource;
    }

    private void addChild(Resource child) {
        synchronized (context.lock) {
            if (children == null) {
                children = new LinkedHashSet<>();
            }
            children.add(child);
            uses++;
        }
    }

    private void removeChild(Resource child) {
        synchronized (context.lock) {
            requireNonNull(children).remove(child);
        }
    }

    /** Takes away the application's direct access. Called without the lock once it is closed, perhaps more than once. */
    protected void revoke() {}

    /** Called with the lock held after {@link #revoke}, unless the whole context is closed. */
    protected void onClose() {}

    /** Releases the native side. Called once, with the lock held, unless the whole context is closed. */
    protected abstract void free();

    public final NativeContext context() {
        return context;
    }

    /** Returns a number that is unique in this JVM. */
    public final long id() {
        return id;
    }

    public final boolean isClosed() {
        return closed;
    }

    public final void requireOpen() {
        if (closed) {
            context.requireOpen();
            throw new IllegalStateException("Cannot use " + this + ": it is closed"
                    + (parent != null && parent.closed ? ", because " + parent + " was" : "")
                    + ". Close it after its last use is enqueued.");
        }
    }

    public final void requireOwner(NativeContext user) {
        if (user != context) {
            throw new IllegalArgumentException(
                    "Cannot use " + this + ": it belongs to another context. Make it from this one.");
        }
    }

    /** Runs {@code body} locked, with this resource open. */
    public final <T> T use(Supplier<T> body) {
        return context.atomically(() -> {
            context.requireOpen();
            requireOpen();
            return body.get();
        });
    }

    /** Closes it with its children, as a call of the application's. */
    public void close() {
        context.listeners().timed(Activity.RELEASE, "close", null, () -> {
            discard();
            return this;
        });
    }

    /** Closes it with its children, as a part of some other call. */
    public final void discard() {
        Failures failures = new Failures();
        try {
            List<Resource> childrenFirst = new ArrayList<>();
            markClosed(childrenFirst, false);
            for (Resource resource : childrenFirst) {
                resource.revoke();
            }
            for (Resource resource : childrenFirst) {
                resource.leaveOwner(failures);
            }
        } catch (Error e) {
            context.breakdown = e;
            throw e;
        }
        failures.throwFirst();
    }

    /** Lists what it marks, and if asked also what another thread has marked and may have yet to revoke. */
    final void markClosed(List<Resource> childrenFirst, boolean evenIfMarked) {
        synchronized (context.lock) {
            if (closed && !evenIfMarked) {
                return;
            }
            closed = true;
            for (Resource child : children == null ? Set.<Resource>of() : children) {
                child.markClosed(childrenFirst, evenIfMarked);
            }
            childrenFirst.add(this);
        }
    }

    private void leaveOwner(Failures failures) {
        synchronized (context.lock) {
            if (context.hasStopped()) {
                return;
            }
            if (parent != null) {
                parent.removeChild(this);
            }
            try {
                onClose();
            } catch (RuntimeException e) {
                failures.add(e);
            }
            drop(failures::add);
        }
    }

    /** Keeps it from being freed until {@link #drop}. */
    public final void hold() {
        synchronized (context.lock) {
            uses++;
        }
    }

    /** Does as {@link #hold} for a caller who has not found it open, and returns false if it is too late. */
    public final boolean holdUnlessFreed() {
        synchronized (context.lock) {
            return uses > 0 && ++uses > 0;
        }
    }

    /** Ends a use. If that frees it, a failure is logged. */
    public final void drop() {
        drop(e -> LoggerFactory.getLogger(Resource.class).warn("Could not release {}", this, e));
    }

    /** Ends a use, and passes on a failure to free it. */
    public final void drop(Consumer<ClException> failures) {
        synchronized (context.lock) {
            if (--uses > 0 || context.hasStopped()) {
                return;
            }
            try {
                free();
            } catch (ClException e) {
                failures.accept(e);
            }
            if (parent == null) {
                context.disown(this);
            } else {
                parent.drop(failures);
            }
        }
    }

    /** Returns whether the application knows of it as an object of its own. */
    protected boolean isListed() {
        return true;
    }

    final Stream<String> describeTree() {
        synchronized (context.lock) {
            Stream<Resource> below = children == null ? Stream.empty() : children.stream();
            return closed || !isListed()
                    ? Stream.empty()
                    : Stream.concat(Stream.of(this + madeAt()), below.flatMap(Resource::describeTree));
        }
    }

    private String madeAt() {
        if (origin == null) {
            return "";
        }
        return Arrays.stream(origin.getStackTrace())
                .dropWhile(frame -> frame.getClassName().startsWith("dev.clockwise.internal."))
                .map(frame -> "\n\tat " + frame)
                .collect(Collectors.joining("", ", made", ""));
    }
}
