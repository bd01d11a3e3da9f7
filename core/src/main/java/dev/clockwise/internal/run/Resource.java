package dev.clockwise.internal.run;

import static java.util.Objects.requireNonNull;

import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.Activity;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that a context owns. Closing it refuses new uses at once; it is freed when the last use has ended, so that no
 * thread or held command ever gives the driver a released handle.
 */
public abstract class Resource {
    private static final AtomicLong IDS = new AtomicLong();

    protected final Engine engine;
    private final long id = IDS.incrementAndGet();
    private final @Nullable Resource parent;
    private final @Nullable Throwable origin;
    private @Nullable Set<Resource> children;
    private int uses;
    private volatile boolean closed;

    protected Resource(Engine engine, @Nullable Resource parent) {
        this.engine = engine;
        this.parent = parent;
        this.origin = engine.debug ? new Throwable() : null;
    }

    /** Hands a new resource to its parent or context. The caller keeps both from being freed until then. */
    public static <R extends Resource> R register(R resource) {
        resource.engine.runLocked(((Resource) resource)::attach);
        return resource;
    }

    private void attach() {
        if (parent == null) {
            engine.open.add(this);
            return;
        }
        parent.hold();
        if (parent.children == null) {
            parent.children = new LinkedHashSet<>();
        }
        parent.children.add(this);
        if (parent.closed) {
            markClosed();
        }
    }

    /** Called once, with the lock held, on the thread that closes it. */
    void onClose() {}

    /** Releases the native side. Called once, with the lock held. */
    protected abstract void free();

    public final Engine engine() {
        return engine;
    }

    /** Returns a number that is unique in this JVM. */
    public final long id() {
        return id;
    }

    final boolean isClosed() {
        return closed;
    }

    public final void requireOpen() {
        if (closed) {
            engine.requireOpen();
            throw new IllegalStateException("Cannot use " + this + ": it is closed"
                    + (parent != null && parent.closed ? ", because " + parent + " was" : "")
                    + ". Close it after its last use is enqueued.");
        }
    }

    public final void requireOwner(Engine user) {
        if (user != engine) {
            throw new IllegalArgumentException(
                    "Cannot use " + this + ": it belongs to another context. Make it from this one.");
        }
    }

    /** Runs {@code body} locked, with this resource open. */
    public final <T> T use(Supplier<T> body) {
        return engine.locked(() -> {
            engine.requireOpen();
            requireOpen();
            return body.get();
        });
    }

    public void close() {
        long start = engine.observers.clock();
        Failures failures = new Failures();
        engine.runLocked(() -> {
            markClosed();
            engine.freeUnused(failures);
        });
        engine.observers.span(Activity.RELEASE, "close", null, start);
        failures.throwFirst();
    }

    final void markClosed() {
        if (closed) {
            return;
        }
        closed = true;
        onClose();
        if (parent == null) {
            engine.open.remove(this);
        } else {
            requireNonNull(parent.children).remove(this);
        }
        hold();
        if (children != null) {
            List.copyOf(children).forEach(Resource::markClosed);
        }
        drop();
    }

    final void hold() {
        uses++;
    }

    final void drop() {
        if (--uses == 0 && closed) {
            engine.freeSoon(this);
        }
    }

    final void freeNow(Failures failures) {
        // It may have been taken up again since it fell out of use, and then comes here a second time.
        if (uses == 0) {
            uses = Integer.MIN_VALUE / 2;
            failures.attempt(this::free);
            if (parent != null) {
                parent.drop();
            }
        }
    }

    Stream<String> describeTree() {
        Stream<Resource> below = children == null ? Stream.empty() : children.stream();
        return Stream.concat(Stream.of(this + madeAt()), below.flatMap(Resource::describeTree));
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
