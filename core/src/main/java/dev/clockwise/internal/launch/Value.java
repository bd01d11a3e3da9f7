package dev.clockwise.internal.launch;

import dev.clockwise.internal.context.Owned;
import dev.clockwise.internal.data.Scalar;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.driver.KernelCalls;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.util.Words;
import dev.clockwise.trace.Units;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A kernel argument as the driver takes it. */
public sealed interface Value {
    void set(KernelCalls calls, Handle.Kernel kernel, int index);

    /** Returns whether a parameter that has {@code bound} need not be set. The common kinds avoid a record's slow first {@code equals}. */
    default boolean isSameAs(@Nullable Value bound) {
        return equals(bound);
    }

    /** A number of up to 8 bytes. */
    record Bits(long bits, Scalar type) implements Value {
        @Override
        public void set(KernelCalls calls, Handle.Kernel kernel, int index) {
            calls.setBytes(kernel, index, Words.bytesOf(bits, type.bytes()));
        }

        @Override
        public boolean isSameAs(@Nullable Value bound) {
            return bound instanceof Bits other && bits == other.bits;
        }

        /** Returns the Java number that passes these bits. */
        public Number number() {
            return switch (type) {
                case FLOAT -> Float.intBitsToFloat((int) bits);
                case DOUBLE -> Double.longBitsToDouble(bits);
                case HALF -> Float.float16ToFloat((short) bits);
                case CHAR, UCHAR -> (byte) bits;
                case SHORT, USHORT -> (short) bits;
                case INT, UINT -> (int) bits;
                case LONG, ULONG -> bits;
            };
        }

        @Override
        public String toString() {
            return switch (type) {
                case FLOAT, DOUBLE, HALF -> number().toString();
                default -> Long.toString(bits);
            };
        }
    }

    /** A vector, a struct or raw bytes, in an array that nobody else has. */
    @SuppressWarnings("ByteBufferBackingArray") // always wraps a whole array, for the sake of equals
    record Bytes(ByteBuffer bytes) implements Value {
        @Override
        public void set(KernelCalls calls, Handle.Kernel kernel, int index) {
            calls.setBytes(kernel, index, bytes.array());
        }

        @Override
        public String toString() {
            return "0x" + HexFormat.of().formatHex(bytes.array());
        }
    }

    /** A buffer or an image, with the object that the user knows it as, or a null pointer. */
    record Pointer(@Nullable Allocation memory, @Nullable Object given) implements Value {
        @Override
        public void set(KernelCalls calls, Handle.Kernel kernel, int index) {
            calls.setHandle(kernel, index, memory == null || memory.isEmpty() ? null : memory.handle());
        }

        @Override
        public boolean isSameAs(@Nullable Value bound) {
            return bound instanceof Pointer other && memory == other.memory;
        }

        @Override
        public String toString() {
            return String.valueOf(memory);
        }
    }

    /** A sampler, which lasts as long as its context. */
    record Sampling(Owned<Handle.Sampler> sampler, Object given) implements Value {
        @Override
        public void set(KernelCalls calls, Handle.Kernel kernel, int index) {
            calls.setHandle(kernel, index, sampler.handle());
        }

        @Override
        public String toString() {
            return sampler.toString();
        }
    }

    /** Local memory for each group. */
    record Local(long bytes) implements Value {
        @Override
        public void set(KernelCalls calls, Handle.Kernel kernel, int index) {
            // OpenCL refuses a size of zero.
            calls.setLocal(kernel, index, Math.max(1, bytes));
        }

        @Override
        public String toString() {
            return Units.bytes(bytes) + " of local memory";
        }
    }
}
