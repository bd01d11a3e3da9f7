package dev.clockwise.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.Parameter;
import dev.clockwise.Type;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InputsTest {
    private static float[] floats(String name, long seed) throws IOException {
        Inputs inputs = new Inputs();
        inputs.seed = seed;
        float[] data = new float[1000];
        inputs.fill(
                new Parameter(
                        name, "float*", "global float* " + name, 4, List.of(new Parameter.Field("", Type.FLOAT, 0, 4))),
                MemorySegment.ofArray(data));
        return data;
    }

    @Test
    void dataDependsOnTheSeedAndTheNameAlone() throws IOException {
        assertThat(floats("x", 1))
                .isEqualTo(floats("x", 1))
                .isNotEqualTo(floats("x", 2))
                .isNotEqualTo(floats("y", 1));
    }

    @Test
    void aRangeOfIntegersHasBothItsEnds() {
        LongSupplier values = Scalar.CHAR.values("-1..1", new SplittableRandom(1));

        assertThat(Stream.generate(values::getAsLong).limit(100)).containsOnly(-1L, 0L, 1L);
    }
}
