package dev.clockwise;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.clockwise.internal.driver.Gate;
import dev.clockwise.internal.util.Downcall;
import dev.clockwise.internal.util.Polling;
import dev.clockwise.trace.ClCall;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntSupplier;
import org.jocl.CL;

/**
 * A driver whose kernels end only when a test says so. Objects are the real driver's, but nothing that is enqueued reaches that.
 * Other commands end as soon as all before them have, and a read then fills its memory with ones. Like PoCL 7, it runs what comes after a
 * failed kernel, and only that kernel's own event shows the failure.
 */
final class ScriptedDriver implements Gate {
    private static final Set<ClCall> COMMANDS = EnumSet.of(
            ClCall.ENQUEUE_KERNEL,
            ClCall.FILL_BUFFER,
            ClCall.COPY_BUFFER,
            ClCall.MARKER,
            ClCall.BARRIER,
            ClCall.READ_BUFFER,
            ClCall.WRITE_BUFFER);

    /** What no caller of a driver should do. */
    final List<String> violations = new CopyOnWriteArrayList<>();

    private final List<Entry> entries = new ArrayList<>();
    private final Set<Long> liveEvents = new HashSet<>();
    private volatile Object contextLock = new Object();
    private volatile boolean deviceIsLost;
    private boolean kernelsEndAtOnce;

    /** A command that it was given. Its event is its number, counted from 1. */
    static final class Entry {
        ClCall call;
        long queue;
        List<Entry> waitList;
        Entry before;
        MemorySegment target;
        boolean hasEvent;
        boolean mayEnd;
        boolean ended;
        boolean failed;
        boolean synchronizedWith;
    }

    Context open(Device device) {
        Context context = Contexts.on(List.of(device), this);
        contextLock = context.nativeContext.lock;
        return context;
    }

    synchronized List<Entry> given(ClCall call) {
        return entries.stream().filter(entry -> entry.call == call).toList();
    }

    /** Waits until it has been given that many kernels, and returns the last of them. */
    Entry kernel(int number) {
        Polling.until(() -> given(ClCall.ENQUEUE_KERNEL).size() >= number);
        return given(ClCall.ENQUEUE_KERNEL).get(number - 1);
    }

    synchronized void end(Entry kernel) {
        kernel.mayEnd = true;
        advance();
    }

    synchronized void fail(Entry kernel) {
        kernel.failed = true;
        end(kernel);
    }

    synchronized void endKernelsAtOnce(boolean atOnce) {
        kernelsEndAtOnce = atOnce;
        entries.forEach(entry -> entry.mayEnd |= atOnce);
        advance();
    }

    void loseDevice() {
        deviceIsLost = true;
    }

    synchronized int liveEvents() {
        return liveEvents.size();
    }

    private void advance() {
        for (Entry entry : entries) {
            if (!entry.ended
                    && entry.mayEnd
                    && (entry.before == null || entry.before.ended)
                    && entry.waitList.stream().allMatch(other -> other.ended)) {
                entry.ended = true;
                if (entry.target != null) {
                    entry.target.fill((byte) 1);
                }
            }
        }
        notifyAll();
    }

    @Override
    public int pass(ClCall call, IntSupplier body) {
        // A query that is not made leaves its answer at zero, which for availability is no.
        return deviceIsLost && call == ClCall.GET_DEVICE_INFO ? CL.CL_SUCCESS : OPEN.pass(call, body);
    }

    @Override
    public synchronized int invoke(ClCall call, MemorySegment held, long... a) {
        if (COMMANDS.contains(call)) {
            return enqueue(call, a);
        }
        return switch (call) {
            case FLUSH -> 0;
            case FINISH -> {
                await(last(a[0]));
                yield 0;
            }
            case WAIT_FOR_EVENTS -> {
                Entry entry = entry(word(a[1]).get(JAVA_LONG, 0));
                await(entry);
                yield entry.failed ? CL.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : 0;
            }
            case GET_EVENT_INFO -> {
                check(!Thread.holdsLock(contextLock), "a status query under the context's lock");
                word(a[3])
                        .set(
                                JAVA_INT,
                                0,
                                !entry(a[0]).ended ? CL.CL_RUNNING : entry(a[0]).failed ? -1 : CL.CL_COMPLETE);
                yield 0;
            }
            case GET_EVENT_PROFILING_INFO -> {
                word(a[3]).set(JAVA_LONG, 0, 10_000 * a[0] + a[1]);
                yield entry(a[0]).ended && !entry(a[0]).failed ? 0 : CL.CL_PROFILING_INFO_NOT_AVAILABLE;
            }
            case RELEASE_EVENT -> {
                check(liveEvents.remove(a[0]), "a second release of an event");
                yield 0;
            }
            default -> OPEN.invoke(call, held, a);
        };
    }

    private int enqueue(ClCall call, long[] a) {
        Entry entry = new Entry();
        entry.call = call;
        entry.queue = a[0];
        entry.before = last(a[0]);
        entry.mayEnd = call != ClCall.ENQUEUE_KERNEL || kernelsEndAtOnce;
        entry.target = call == ClCall.READ_BUFFER ? Downcall.memoryAt(a[5], a[4]) : null;
        entry.waitList = Downcall.memoryAt(a[a.length - 2], a[a.length - 3] * Long.BYTES)
                .elements(JAVA_LONG)
                .map(event -> entry(event.get(JAVA_LONG, 0)))
                .toList();
        entry.hasEvent = a[a.length - 1] != 0;
        entries.add(entry);
        if (entry.hasEvent) {
            liveEvents.add((long) entries.size());
            word(a[a.length - 1]).set(JAVA_LONG, 0, entries.size());
        }
        advance();
        // A blocking write may return before it has arrived.
        if (call == ClCall.READ_BUFFER && a[2] != 0) {
            await(entry);
        }
        return 0;
    }

    private void await(Entry entry) {
        if (entry != null && !entry.ended) {
            check(!Thread.holdsLock(contextLock), "a wait under the context's lock");
            check(!Thread.currentThread().isVirtual(), "a wait on a virtual thread");
        }
        while (entry != null && !entry.ended) {
            try {
                wait();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
        for (Entry earlier = entry; earlier != null && !earlier.synchronizedWith; earlier = earlier.before) {
            earlier.synchronizedWith = true;
        }
    }

    private Entry last(long queue) {
        return entries.reversed().stream()
                .filter(entry -> entry.queue == queue)
                .findFirst()
                .orElse(null);
    }

    private Entry entry(long event) {
        check(liveEvents.contains(event), "the use of a released event");
        return entries.get((int) event - 1);
    }

    private static MemorySegment word(long address) {
        return Downcall.memoryAt(address, Long.BYTES);
    }

    private void check(boolean rule, String violation) {
        if (!rule) {
            violations.add(violation);
        }
    }
}
