package dev.clockwise.internal.driver;

import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.Timing;
import java.util.List;
import org.jocl.CL;
import org.jocl.cl_event;
import org.jspecify.annotations.Nullable;

/** Reads and waits for events. */
public final class EventCalls {
    /** A status above this is unfinished, and one below it is an error code. */
    public static final int COMPLETE = CL.CL_COMPLETE;

    /** The status of a command that may need a flush before it moves on. */
    public static final int QUEUED = CL.CL_QUEUED;

    private final Driver driver;
    private final Scratch scratch;

    EventCalls(Driver driver) {
        this.driver = driver;
        this.scratch = new Scratch(driver);
    }

    /** Returns the command's status. A query that fails counts as the command's own failure. */
    public synchronized int status(Handle.Event event) {
        int code = driver.attempt(
                ClCall.GET_EVENT_INFO,
                () -> CL.clGetEventInfo(
                        event.raw, CL.CL_EVENT_COMMAND_EXECUTION_STATUS, Integer.BYTES, scratch.pointer(0), null));
        return code == CL.CL_SUCCESS ? scratch.firstInt() : code;
    }

    /** Returns the timestamps of a command that has ended. */
    public Timing timing(Handle.Event event) {
        Timing timing = timings(List.of(event))[0];
        if (timing != null) {
            return timing;
        }
        // NVIDIA's driver can show a command as ended before it has brought the events ahead of it up to date.
        await(event);
        synchronized (this) {
            driver.call(ClCall.GET_EVENT_PROFILING_INFO, () -> readStamps(event));
            return stamps();
        }
    }

    /** Returns the timestamps of commands that have ended, with null where {@link #timing} has to try harder. */
    public synchronized @Nullable Timing[] timings(List<Handle.Event> events) {
        @Nullable Timing[] timings = new Timing[events.size()];
        long start = driver.clock();
        for (int i = 0; i < timings.length; i++) {
            Handle.Event event = events.get(i);
            timings[i] = driver.pass(ClCall.GET_EVENT_PROFILING_INFO, () -> readStamps(event)) == CL.CL_SUCCESS
                    ? stamps()
                    : null;
        }
        driver.report(ClCall.GET_EVENT_PROFILING_INFO, start, Scratch.WORDS * timings.length);
        return timings;
    }

    private int readStamps(Handle.Event event) {
        int code = CL.CL_SUCCESS;
        for (int i = 0; i < Scratch.WORDS && code == CL.CL_SUCCESS; i++) {
            code = CL.clGetEventProfilingInfo(
                    event.raw, CL.CL_PROFILING_COMMAND_QUEUED + i, Long.BYTES, scratch.pointer(i), null);
        }
        return code;
    }

    private Timing stamps() {
        return new Timing(scratch.longAt(0), scratch.longAt(1), scratch.longAt(2), scratch.longAt(3));
    }

    /** Gives up events, and then throws if the driver objected to any. */
    public void release(List<Handle.Event> events) {
        long start = driver.clock();
        int failure = CL.CL_SUCCESS;
        for (Handle.Event event : events) {
            driver.count(event, -1);
            int code = driver.pass(ClCall.RELEASE_EVENT, () -> CL.clReleaseEvent(event.raw));
            failure = failure == CL.CL_SUCCESS ? code : failure;
        }
        driver.report(ClCall.RELEASE_EVENT, start, events.size());
        if (failure != CL.CL_SUCCESS) {
            throw Codes.exception(ClCall.RELEASE_EVENT.toString(), failure);
        }
    }

    /** Flushes the command's queue and waits. Only this call reports a failed command on every driver. */
    public void await(Handle.Event event) {
        driver.call(ClCall.WAIT_FOR_EVENTS, () -> CL.clWaitForEvents(1, new cl_event[] {event.raw}));
    }

    /** Takes a reference to an event of the application's, which must come from {@code queue}. */
    public Handle.Event adopt(Handle.Queue queue, cl_event event) {
        Query query = new Query(driver, ClCall.GET_EVENT_INFO, (p, n, v, r) -> CL.clGetEventInfo(event, p, n, v, r));
        if (query.longValue(CL.CL_EVENT_COMMAND_QUEUE) != queue.raw.getNativePointer()) {
            throw new IllegalArgumentException(event + " is not from this queue; pass the queue it was enqueued on");
        }
        driver.call(ClCall.RETAIN_EVENT, () -> CL.clRetainEvent(event));
        // The application may hand its object to another enqueue call, which overwrites the address in it.
        return driver.own(new Handle.Event(JoclInternals.pointAt(new cl_event(), event.getNativePointer())));
    }
}
