package dev.clockwise.internal.driver;

import static java.util.Objects.requireNonNull;

import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.CallRecord;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Resources;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** One context's way to the driver. Checks and times each call, and lists the handles that the calls make. */
public final class Driver {

    private final Gate gate;
    private final Ledger ledger = new Ledger();

    private volatile @Nullable Listener listener;

    public Driver(Gate gate) {
        this.gate = gate;
    }

    public ContextCalls contexts() {
        return new ContextCalls(this);
    }

    public MemoryCalls memory() {
        return new MemoryCalls(this);
    }

    public ProgramCalls programs() {
        return new ProgramCalls(this);
    }

    public KernelCalls kernels() {
        return new KernelCalls(this);
    }

    public EventCalls events() {
        return new EventCalls(this);
    }

    public Resources resources() {
        return ledger.snapshot();
    }

    public void reportTo(@Nullable Listener listener) {
        this.listener = listener;
    }

    /** Gives up a handle, unless that has been done. It counts as gone even if the driver objects, since a second release could crash. */
    public void release(Handle handle) {
        if (ledger.remove(handle)) {
            announce(handle, -1);
            handle.release(this);
        }
    }

    /** Waits for every queue, without regard to what is known of it. */
    public void finishAll(Failures failures) {
        for (Handle handle : ledger.newestFirst()) {
            if (handle instanceof Handle.Queue queue) {
                failures.attempt(() -> contexts().finish(queue));
            }
        }
    }

    /** Ends every mapping and gives up every handle. No other thread may be using any. */
    public void releaseAll(Handle.Context context, DeviceSpec device, Failures failures) {
        List<Handle.Mapped> mappings = new ArrayList<>();
        for (Handle handle : ledger.newestFirst()) {
            if (handle instanceof Handle.Mapped mapped && mapped.memory.older != null) {
                mappings.add(mapped);
            }
        }
        if (!mappings.isEmpty()) {
            failures.attempt(() -> unmapAll(
                    mappings, contexts().createQueue(context, new ContextCalls.QueueFacts(device, true, false))));
        }
        for (Handle handle : ledger.newestFirst()) {
            failures.attempt(() -> release(handle));
        }
    }

    private void unmapAll(List<Handle.Mapped> mappings, Handle.Queue queue) {
        for (Handle.Mapped mapped : mappings) {
            Enqueuer.enqueue(this, queue, List.of(), false, enqueuer -> enqueuer.unmap(mapped));
            contexts().finish(queue);
        }
    }

    <H extends Handle> H own(H handle) {
        ledger.add(handle);
        announce(handle, 1);
        return handle;
    }

    private void announce(Handle handle, int sign) {
        Listener observer = listener;
        if (observer != null && handle.kind != null && handle.kind != ResourceKind.EVENT) {
            observer.resourcesChanged(handle.kind, sign, sign * handle.bytes);
        }
    }

    /** Makes a call through JOCL and returns its code. */
    int attempt(ClCall call, IntSupplier body) {
        long start = clock();
        int code = gate.pass(call, body);
        report(call, start, 1);
        return code;
    }

    /** Makes a foreign call that the caller times together with others, and returns its code. */
    int pass(ClCall call, long... arguments) {
        return gate.invoke(call, MemorySegment.NULL, arguments);
    }

    void invoke(ClCall call, long... arguments) {
        invokeHolding(call, MemorySegment.NULL, arguments);
    }

    void invokeHolding(ClCall call, MemorySegment held, long... arguments) {
        long start = clock();
        int code = gate.invoke(call, held, arguments);
        report(call, start, 1);
        Codes.check(call, code);
    }

    long clock() {
        Listener observer = listener;
        return observer != null && observer.timesHost() ? System.nanoTime() : 0;
    }

    void report(ClCall call, long start, int count) {
        Listener observer = listener;
        if (observer != null && start != 0) {
            observer.callReturned(new CallRecord(call, start, System.nanoTime(), count));
        }
    }

    void call(ClCall call, IntSupplier body) {
        Codes.check(call, attempt(call, body));
    }

    /** Makes a call that returns an object and puts its code into an array. */
    <T> T create(ClCall call, Function<int[], T> body) {
        AtomicReference<T> made = new AtomicReference<>();
        call(call, () -> {
            int[] code = new int[1];
            made.setPlain(body.apply(code));
            return code[0];
        });
        return requireNonNull(made.getPlain());
    }
}
