package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.trace.Extent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a launch, a program and a buffer tell of themselves. */
class IntrospectionTest {
    @AutoClose
    private final Context cl = Context.create();

    @TempDir
    Path folder;

    @Test
    void aLaunchsArgumentsMakeTheSameLaunchAgain() {
        Kernel kernel = cl.build(Source.of("""
                kernel void k(uchar a, uint b, float c, int2 d, local int* e, global int* none, global long* out) {
                    e[0] = d.y;
                    out[get_global_id(0)] = a + (long) b + (long) c + e[0] + (none == 0);
                }""")).kernel("k");
        Buffer<long[]> out = cl.buffer(Type.LONG, 3);
        Launch launch = kernel.with(
                        200,
                        4_000_000_000L,
                        1,
                        new int[] {0, 30},
                        Argument.local(Type.INT, 100),
                        Argument.NULL_BUFFER,
                        out)
                .over(1)
                .startingAt(2)
                .with("c", 7);

        assertThat(launch.kernel()).isSameAs(kernel);
        assertThat(launch.offset()).isEqualTo(new Extent(2, 0, 0));
        assertThat(launch.localMemoryBytes(cl.device())).isGreaterThanOrEqualTo(400);
        assertThat(launch.arguments())
                .startsWith((byte) 200, (int) 4_000_000_000L, 7f)
                .endsWith(Argument.NULL_BUFFER, out);
        Launch again = kernel.with(launch.arguments().toArray()).over(1);
        assertThat(cl.queue().enqueue(launch).enqueue(again).read(out))
                .containsExactly(4_000_000_238L, 0, 4_000_000_238L);
    }

    @Test
    void aProgramKeepsItsSourceAsItWasBuiltAlsoFromTheCache() throws IOException {
        Path header = Files.writeString(folder.resolve("value.h"), "#define VALUE (OFFSET + 41) // a remark\n");
        Source source = Source.file(Files.writeString(
                        folder.resolve("k.cl"), "#include \"value.h\"\nkernel void k(global int* p) { p[0] = VALUE; }"))
                .define("OFFSET", 1)
                .option("-cl-mad-enable");
        Program[] programs = {cl.build(source), cl.build(source)};
        Files.writeString(header, "#define VALUE 0\n");

        for (Program program : programs) {
            assertThat(program.kernel("k").program()).isSameAs(program);
            assertThat(program.options()).containsExactly("-cl-mad-enable");
            String text = program.sourceText().orElseThrow();
            assertThat(text).doesNotContain("#include", "a remark");
            Buffer<int[]> out = cl.buffer(Type.INT, 1);
            Launch launch = cl.build(Source.of(text)).kernel("k").with(out).over(1);
            assertThat(cl.queue().enqueue(launch).read(out)).containsExactly(42);
        }
    }

    @Test
    void thereIsNoTextWhereAMacroNamesTheFile() throws IOException {
        Files.writeString(folder.resolve("k.h"), "kernel void k(global int* p) { p[0] = 1; }");
        Source source = Source.of("#define FILE \"k.h\"\n#include FILE\n").includeFrom(folder);
        assertThat(cl.build(source).sourceText()).isEmpty();
    }

    @Test
    void slicesKnowHowFarApartTheyAre() {
        long step = cl.buffer(Type.INT, 1).sliceAlignment();
        Buffer<int[]> whole = cl.buffer(Type.INT, 4 * step);
        Buffer<int[]> inner = whole.slice(step, 3 * step).slice(step, step);
        assertThat(inner.as(Type.CHAR).bytesAfter(whole)).hasValue(8 * step);
        assertThat(whole.bytesAfter(inner)).hasValue(-8 * step);
        assertThat(whole.bytesAfter(cl.buffer(Type.INT, 1))).isEmpty();
    }
}
