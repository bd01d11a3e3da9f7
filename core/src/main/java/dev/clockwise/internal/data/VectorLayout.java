package dev.clockwise.internal.data;

import dev.clockwise.internal.util.Words;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scalar, which has one lane, or a vector. A vector of three lanes takes the room of four. */
public record VectorLayout(Scalar scalar, int lanes) implements Layout {
    public static final List<Integer> LANE_COUNTS = List.of(1, 2, 3, 4, 8, 16);

    private static final Map<String, VectorLayout> BY_NAME = byName();

    private static Map<String, VectorLayout> byName() {
        Map<String, VectorLayout> all = new HashMap<>();
        for (Scalar scalar : Scalar.values()) {
            for (int lanes : LANE_COUNTS) {
                VectorLayout layout = new VectorLayout(scalar, lanes);
                all.put(layout.toString(), layout);
            }
        }
        return all;
    }

    /** Returns the built-in type of exactly this name, if there is one. */
    public static @Nullable VectorLayout named(String name) {
        return BY_NAME.get(name.replace("unsigned ", "u"));
    }

    @Override
    public int slots() {
        return lanes == 3 ? 4 : lanes;
    }

    @Override
    public int bytes() {
        return scalar.bytes() * slots();
    }

    @Override
    public int alignment() {
        return bytes();
    }

    @Override
    public Class<?> arrayClass() {
        return scalar.carrier().arrayType();
    }

    @Override
    public byte[] encode(Object value) {
        boolean isArray = value.getClass().isArray();
        int given = isArray ? Array.getLength(value) : 1;
        if (given != lanes && given != slots()) {
            throw new IllegalArgumentException(
                    this + " takes " + (lanes == 1 ? "one number" : "an array of " + lanes + " numbers"));
        }
        byte[] out = new byte[bytes()];
        for (int lane = 0; lane < lanes; lane++) {
            long bits = Numbers.bits(isArray ? Array.get(value, lane) : value, scalar);
            System.arraycopy(Words.bytesOf(bits, scalar.bytes()), 0, out, lane * scalar.bytes(), scalar.bytes());
        }
        return out;
    }

    @Override
    public String toString() {
        return lanes == 1 ? scalar.toString() : scalar.toString().concat(Integer.toString(lanes));
    }
}
