package dev.clockwise.internal.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.clockwise.trace.ClCall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jocl.NativePointerObject;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/** One {@code clGet...Info} function, bound to the object that it describes. */
record Query(Driver driver, ClCall call, Getter getter) {
    interface Getter {
        int get(int parameter, long size, @Nullable Pointer value, long @Nullable [] sizeOut);
    }

    int intValue(int parameter) {
        return bytes(parameter, Integer.BYTES).getInt();
    }

    long longValue(int parameter) {
        return bytes(parameter, Long.BYTES).getLong();
    }

    long[] longValues(int parameter) {
        return longValues(parameter, size(parameter) / Long.BYTES);
    }

    long[] longValues(int parameter, int count) {
        long[] values = new long[count];
        bytes(parameter, count * Long.BYTES).asLongBuffer().get(values);
        return values;
    }

    String text(int parameter) {
        // trim() also drops the terminating NUL.
        return new String(bytes(parameter, size(parameter)).array(), UTF_8).trim();
    }

    /** Fills JOCL objects from a parameter that is a handle or a list of them. */
    void handles(int parameter, NativePointerObject... into) {
        driver.call(call, () -> getter.get(parameter, (long) into.length * Long.BYTES, Pointer.to(into), null));
    }

    private int size(int parameter) {
        long[] size = new long[1];
        driver.call(call, () -> getter.get(parameter, 0, null, size));
        return Math.toIntExact(size[0]);
    }

    private ByteBuffer bytes(int parameter, int size) {
        byte[] value = new byte[size];
        if (size > 0) {
            driver.call(call, () -> getter.get(parameter, size, Pointer.to(value), null));
        }
        return ByteBuffer.wrap(value).order(ByteOrder.nativeOrder());
    }
}
