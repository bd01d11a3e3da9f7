package dev.clockwise.internal.program;

import dev.clockwise.internal.data.VectorLayout;
import dev.clockwise.internal.driver.ProgramCalls;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** Goes through the Java side of a cached build once, so that loading its classes can overlap the driver's start-up. */
public final class Rehearsal {
    private Rehearsal() {}

    /** Returns what it made, which is of no further use. */
    public static List<Object> run(Recipe recipe) {
        Unit unit = new Draft(recipe).written();
        Param param =
                new Param("values", "float*", Param.Kind.GLOBAL, VectorLayout.named("float"), Float.BYTES, Map.of());
        byte[] stored = new CacheEntry(Map.of("rehearse", List.of(param)), "", new byte[1]).toBytes();
        CacheEntry entry = CacheEntry.of(ByteBuffer.wrap(stored));
        ProgramCache cache = ProgramCache.configured();
        if (cache != null) {
            cache.load(new CacheKey(unit, "no device"));
        }
        return List.of(entry, ProgramCalls.rehearse(), ProgramBuilder.Built.class);
    }
}
