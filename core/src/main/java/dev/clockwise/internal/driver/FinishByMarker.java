package dev.clockwise.internal.driver;

import dev.clockwise.internal.util.CallMemory;
import dev.clockwise.trace.ClCall;
import java.lang.foreign.MemorySegment;
import java.util.function.IntSupplier;
import org.jocl.CL;

/** Replaces {@code clFinish} by a wait for a marker. */
record FinishByMarker(Gate gate) implements Gate {
    @Override
    public int pass(ClCall call, IntSupplier body) {
        return gate.pass(call, body);
    }

    @Override
    public int invoke(ClCall call, MemorySegment held, long... arguments) {
        if (call != ClCall.FINISH) {
            return gate.invoke(call, held, arguments);
        }
        try (CallMemory memory = new CallMemory(1)) {
            long event = memory.reserve(1);
            int code = gate.invoke(ClCall.MARKER, held, arguments[0], 0, 0, event);
            if (code != CL.CL_SUCCESS) {
                return code;
            }
            code = gate.invoke(ClCall.WAIT_FOR_EVENTS, held, 1, event);
            int released = gate.invoke(ClCall.RELEASE_EVENT, held, memory.longAt(event));
            return code != CL.CL_SUCCESS ? code : released;
        }
    }
}
