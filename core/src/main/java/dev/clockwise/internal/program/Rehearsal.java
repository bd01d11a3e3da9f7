package dev.clockwise.internal.program;

import dev.clockwise.internal.data.VectorLayout;
import java.util.List;
import java.util.Map;

/** Goes through the Java side of a cached build once, so that loading its classes can overlap the driver's start-up. */
public final class Rehearsal {
    private static final String SOURCE = """
            #ifndef REHEARSAL
            #define REHEARSAL /* any text will do */ "text"
            kernel void rehearse(global float* values) { values[get_global_id(0)] *= 2; } // again and again
            #endif
            """;
    /** Enough for the JVM to compile the loops over characters. */
    private static final int COPIES = 200;

    private Rehearsal() {}

    public static void run() {
        Unit unit = Recipe.of(new SourceFile.Text(SOURCE.repeat(COPIES)))
                .withDefine("N", Defines.of(1))
                .expand();
        Param param =
                new Param("values", "float*", Param.Kind.GLOBAL, VectorLayout.named("float"), Float.BYTES, Map.of());
        CacheEntry entry = CacheEntry.of(new CacheEntry(Map.of("rehearse", List.of(param)), "", new byte[1]).toBytes());
        ProgramCache cache = ProgramCache.configured();
        if (cache != null) {
            cache.rehearse(ProgramCache.key(unit, entry.log));
        }
    }
}
