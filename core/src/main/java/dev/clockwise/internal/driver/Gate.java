package dev.clockwise.internal.driver;

import dev.clockwise.internal.util.Downcall;
import dev.clockwise.trace.ClCall;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntSupplier;
import org.jocl.CLException;

/** Every driver call passes through a gate, which makes it the place to inject faults or to script a driver. */
public interface Gate {
    /** Makes each call. */
    Gate OPEN = new Gate() {
        // JOCL's exceptions flag belongs to the application, so a code may come back either way.
        @Override
        public int pass(ClCall call, IntSupplier body) {
            try {
                return body.getAsInt();
            } catch (CLException e) {
                return e.getStatus();
            }
        }

        @Override
        public int invoke(ClCall call, MemorySegment held, long... arguments) {
            return (int) Downcall.callHolding(NativeLibrary.function(call), held, arguments);
        }
    };

    /** Returns the call's error code. */
    int pass(ClCall call, IntSupplier body);

    /** Passes a call that goes through the foreign-function API, with the memory that must stay open during it. */
    default int invoke(ClCall call, MemorySegment held, long... arguments) {
        return pass(call, () -> OPEN.invoke(call, held, arguments));
    }

    /** Returns this gate behind the workarounds that concern a call wherever it is made. */
    default Gate suitedTo(List<DeviceSpec> devices) {
        Quirks quirks = devices.getFirst().quirks();
        if (!quirks.threadSafe()) {
            return (call, body) -> {
                synchronized (Gate.class) {
                    return pass(call, body);
                }
            };
        }
        if (devices.stream().anyMatch(device -> device.quirks().remote())) {
            return RemoteCalls.around(this, devices);
        }
        return quirks.finishSkipsFlushedWork() ? new FinishByMarker(this) : this;
    }
}
