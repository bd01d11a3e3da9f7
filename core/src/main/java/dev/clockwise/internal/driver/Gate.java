package dev.clockwise.internal.driver;

import dev.clockwise.trace.ClCall;
import java.util.function.IntSupplier;
import org.jocl.CLException;

/** Every driver call passes through a gate, which makes it the place to inject faults. */
public interface Gate {
    /** Makes the call. JOCL's exceptions flag belongs to the application, so a code may come back either way. */
    Gate OPEN = (call, body) -> {
        try {
            return body.getAsInt();
        } catch (CLException e) {
            return e.getStatus();
        }
    };

    /** Returns the call's error code. */
    int pass(ClCall call, IntSupplier body);

    /** Returns a gate that lets one call through at a time in the whole process. */
    default Gate serialized() {
        return (call, body) -> {
            synchronized (Gate.class) {
                return pass(call, body);
            }
        };
    }
}
