package dev.clockwise.internal.driver;

import static java.util.Objects.requireNonNull;

import dev.clockwise.trace.CallRecord;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Resources;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/** One context's way to the driver. Checks and times each call, and counts the handles that the calls make. */
public final class Driver {
    final Scratch patterns;

    private final Gate gate;
    private final Ledger ledger = new Ledger();
    private final ContextCalls contexts = new ContextCalls(this);
    private final MemoryCalls memory = new MemoryCalls(this);
    private final ProgramCalls programs = new ProgramCalls(this);
    private final KernelCalls kernels;
    private final EventCalls events;
    private volatile @Nullable Listener listener;
    private volatile @Nullable Listener callListener;

    public Driver(Gate gate) {
        this.gate = gate;
        this.patterns = new Scratch(this);
        this.kernels = new KernelCalls(this);
        this.events = new EventCalls(this);
    }

    public ContextCalls contexts() {
        return contexts;
    }

    public MemoryCalls memory() {
        return memory;
    }

    public ProgramCalls programs() {
        return programs;
    }

    public KernelCalls kernels() {
        return kernels;
    }

    public EventCalls events() {
        return events;
    }

    public Resources resources() {
        return ledger.snapshot();
    }

    public void reportTo(@Nullable Listener listener) {
        this.listener = listener;
        this.callListener = listener != null && listener.timesHost() ? listener : null;
    }

    /** Points at a direct buffer in a way that costs more now and less in each call. */
    public HostPointer reusablePointer(ByteBuffer direct) {
        return gate instanceof DryRun ? HostPointer.to(direct, 0) : new HostPointer(JoclInternals.resolved(direct));
    }

    /** Gives up a handle. It counts as gone even if the driver objects, since a second release could crash. */
    public void release(Handle<?> handle) {
        count(handle, -1);
        handle.release(this);
    }

    <H extends Handle<?>> H own(H handle) {
        count(handle, 1);
        return handle;
    }

    void count(Handle<?> handle, int sign) {
        ledger.add(handle, sign);
        Listener observer = listener;
        if (observer != null && handle.kind != ResourceKind.EVENT) {
            observer.resourcesChanged(handle.kind, sign, sign * handle.bytes);
        }
    }

    /** Makes a call and returns its code. */
    int attempt(ClCall call, IntSupplier body) {
        long start = clock();
        int code = pass(call, body);
        report(call, start, 1);
        return code;
    }

    /** Makes a call that the caller times together with others. */
    int pass(ClCall call, IntSupplier body) {
        return gate.pass(call, body);
    }

    long clock() {
        return callListener == null ? 0 : System.nanoTime();
    }

    void report(ClCall call, long start, int count) {
        Listener observer = callListener;
        if (observer != null && start != 0 && count > 0) {
            observer.callReturned(new CallRecord(call, start, System.nanoTime(), count));
        }
    }

    void call(ClCall call, IntSupplier body) {
        int code = attempt(call, body);
        if (code != CL.CL_SUCCESS) {
            throw Codes.exception(call.toString(), code);
        }
    }

    /** Makes a call that returns an object and puts its code into an array. */
    @SuppressWarnings("unchecked") // a call always makes the same kind of object
    <T> T create(ClCall call, Function<int[], T> body) {
        AtomicReference<T> made = new AtomicReference<>();
        call(call, () -> {
            int[] code = new int[1];
            made.setPlain(body.apply(code));
            return code[0];
        });
        return gate instanceof DryRun ? (T) DryRun.made(call) : requireNonNull(made.getPlain());
    }
}
