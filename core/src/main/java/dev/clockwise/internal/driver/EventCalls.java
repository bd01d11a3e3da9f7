package dev.clockwise.internal.driver;

import dev.clockwise.internal.util.CallMemory;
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

    private static final int STAMPS = 4;

    private final Driver driver;

    EventCalls(Driver driver) {
        this.driver = driver;
    }

    /** Returns the command's status, or the code of a failed query. Only {@link #await} makes an ended command's results visible. */
    public int status(Handle.Event event) {
        try (CallMemory memory = new CallMemory(1)) {
            long status = memory.reserve(1);
            long start = driver.clock();
            int code = driver.pass(
                    ClCall.GET_EVENT_INFO,
                    event.address,
                    CL.CL_EVENT_COMMAND_EXECUTION_STATUS,
                    Integer.BYTES,
                    status,
                    0);
            driver.report(ClCall.GET_EVENT_INFO, start, 1);
            return code == CL.CL_SUCCESS ? memory.intAt(status) : code;
        }
    }

    /** Flushes the command's queue and waits. Only this call reports a failed command on every driver. */
    public void await(Handle.Event event) {
        try (CallMemory memory = new CallMemory(1)) {
            driver.invoke(ClCall.WAIT_FOR_EVENTS, 1, memory.put(new long[] {event.address}));
        }
    }

    /** Returns the timestamps of a command that has ended. */
    public Timing timing(Handle.Event event) {
        Timing timing = timings(List.of(event))[0];
        if (timing != null) {
            return timing;
        }
        // NVIDIA's driver can show a command as ended before it has brought the events ahead of it up to date.
        await(event);
        try (CallMemory memory = new CallMemory(STAMPS)) {
            long stamps = memory.reserve(STAMPS);
            Codes.check(ClCall.GET_EVENT_PROFILING_INFO, readStamps(event, stamps));
            return timingAt(memory, stamps);
        }
    }

    /** Returns the timestamps of commands that have ended, with null where {@link #timing} has to try harder. */
    public @Nullable Timing[] timings(List<Handle.Event> events) {
        @Nullable Timing[] timings = new Timing[events.size()];
        long start = driver.clock();
        try (CallMemory memory = new CallMemory(STAMPS)) {
            long stamps = memory.reserve(STAMPS);
            for (int i = 0; i < timings.length; i++) {
                timings[i] = readStamps(events.get(i), stamps) == CL.CL_SUCCESS ? timingAt(memory, stamps) : null;
            }
        }
        driver.report(ClCall.GET_EVENT_PROFILING_INFO, start, STAMPS * timings.length);
        return timings;
    }

    private int readStamps(Handle.Event event, long stamps) {
        int code = CL.CL_SUCCESS;
        for (long i = 0; i < STAMPS && code == CL.CL_SUCCESS; i++) {
            code = driver.pass(
                    ClCall.GET_EVENT_PROFILING_INFO,
                    event.address,
                    CL.CL_PROFILING_COMMAND_QUEUED + i,
                    Long.BYTES,
                    stamps + i * Long.BYTES,
                    0);
        }
        return code;
    }

    private static Timing timingAt(CallMemory memory, long address) {
        long[] stamps = memory.longsAt(address, STAMPS);
        // Intel's CPU runtime leaves the first timestamp of a marker at zero.
        return new Timing(stamps[0] == 0 ? stamps[1] : stamps[0], stamps[1], stamps[2], stamps[3]);
    }

    /** Gives up events, and then throws if the driver objected to any. */
    public void release(List<Handle.Event> events) {
        long start = driver.clock();
        int failure = CL.CL_SUCCESS;
        for (Handle.Event event : events) {
            int code = driver.disown(event) ? driver.pass(ClCall.RELEASE_EVENT, event.address) : CL.CL_SUCCESS;
            failure = failure == CL.CL_SUCCESS ? code : failure;
        }
        driver.report(ClCall.RELEASE_EVENT, start, events.size());
        Codes.check(ClCall.RELEASE_EVENT, failure);
    }

    /** Takes a reference to an event of the application's, which must come from {@code queue}. */
    public Handle.Event adopt(Handle.Queue queue, cl_event event) {
        Query query = new Query(driver, ClCall.GET_EVENT_INFO, (p, n, v, r) -> CL.clGetEventInfo(event, p, n, v, r));
        if (query.longValue(CL.CL_EVENT_COMMAND_QUEUE) != queue.address) {
            throw new IllegalArgumentException(event + " is not from this queue; pass the queue it was enqueued on");
        }
        driver.invoke(ClCall.RETAIN_EVENT, event.getNativePointer());
        return driver.own(new Handle.Event(event.getNativePointer()));
    }
}
