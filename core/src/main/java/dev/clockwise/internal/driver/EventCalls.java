package dev.clockwise.internal.driver;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.util.CallMemory;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.Timing;
import org.jocl.CL;
import org.jocl.cl_event;

/** Reads and waits for events. */
public record EventCalls(Driver driver) {
    /** A status above this is unfinished, and one below it is an error code. */
    public static final int COMPLETE = CL.CL_COMPLETE;

    /** The status of a command that may need a flush before it moves on. */
    public static final int QUEUED = CL.CL_QUEUED;

    private static final int STAMPS = 4;

    /** Returns the command's status, or the code of a failed query. Only {@link #await} makes its results visible. */
    public int status(Handle.Event event) {
        try (CallMemory memory = new CallMemory(1)) {
            long status = memory.reserve(1);
            long query = CL.CL_EVENT_COMMAND_EXECUTION_STATUS;
            driver.invoke(ClCall.GET_EVENT_INFO, event.address, query, Integer.BYTES, status, 0);
            return memory.intAt(status);
        } catch (ClException e) {
            return e.code();
        }
    }

    /** Flushes the command's queue and waits. Only this call reports a failed command on every driver. */
    public void await(Handle.Event event) {
        try (CallMemory memory = new CallMemory(1)) {
            driver.invoke(ClCall.WAIT_FOR_EVENTS, 1, memory.put(new long[] {event.address}));
        }
    }

    /** Returns the timestamps of a command that has ended. */
    public Timing timing(Handle.Event event, DeviceSpec device) {
        return device.timebase().inNanos(stamps(event));
    }

    /** Returns them as the driver gives them. */
    Timing stamps(Handle.Event event) {
        try (CallMemory memory = new CallMemory(STAMPS)) {
            long address = memory.reserve(STAMPS);
            if (readStamps(event, address) != CL.CL_SUCCESS) {
                // NVIDIA's driver can show a command as ended before it has updated the events ahead of it.
                await(event);
                Codes.check(ClCall.GET_EVENT_PROFILING_INFO, readStamps(event, address));
            }
            long[] stamps = memory.longsAt(address, STAMPS);
            // Intel's CPU runtime leaves the first timestamp of a marker at zero.
            return new Timing(stamps[0] == 0 ? stamps[1] : stamps[0], stamps[1], stamps[2], stamps[3]);
        }
    }

    private int readStamps(Handle.Event event, long stamps) {
        long start = driver.clock();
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
        driver.report(ClCall.GET_EVENT_PROFILING_INFO, start, STAMPS);
        return code;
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
