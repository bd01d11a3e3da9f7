package dev.clockwise;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.internal.launch.Value;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The kernel arguments that no ordinary Java value stands for. Immutable. */
@CheckReturnValue
public final class Argument {
    /** A null pointer, for a {@code global} or {@code constant} parameter. */
    public static final Argument NULL_BUFFER = new Argument(new Value.Pointer(null, null), null);

    final Value value;
    final @Nullable Type<?> localType;

    private Argument(Value value, @Nullable Type<?> localType) {
        this.value = value;
        this.localType = localType;
    }

    /** Returns local memory for {@code length} elements in each group. */
    public static Argument local(Type<?> type, long length) {
        return new Argument(new Value.Local(type.bytes(length)), type);
    }

    /** Returns local memory of any type. */
    public static Argument localBytes(long bytes) {
        return new Argument(new Value.Local(Type.UCHAR.bytes(bytes)), null);
    }

    /** Returns a copy of bytes that are passed by value as they are. Only their number is checked. */
    public static Argument bytes(byte[] bytes) {
        return new Argument(new Value.Bytes(ByteBuffer.wrap(bytes.clone())), null);
    }

    /** Returns what a user would pass for a value. */
    static Object standingFor(Value value) {
        return switch (value) {
            case Value.Bits scalar -> scalar.number();
            case Value.Pointer pointer -> requireNonNullElse(pointer.given(), NULL_BUFFER);
            case Value.Sampling sampling -> sampling.given();
            case Value.Bytes _, Value.Local _ -> new Argument(value, null);
        };
    }

    @Override
    public String toString() {
        return value instanceof Value.Bytes raw
                ? raw.bytes().capacity() + " raw bytes"
                : value instanceof Value.Local ? value + (localType == null ? "" : " for " + localType) : "NULL_BUFFER";
    }
}
