package dev.clockwise.profiling.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.Buffer;
import dev.clockwise.Image;
import dev.clockwise.ImageFormat;
import dev.clockwise.ImageShape;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Region;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Workbench;
import dev.clockwise.profiling.benchmark.Experiment.Output;
import dev.clockwise.profiling.benchmark.Sandbox.Match;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A launch on copies does what it would do on the originals, and leaves those alone. */
class SandboxTest extends Workbench {
    public record Pair(int key, float value) {}

    private static Launch runOn(Sandbox sandbox, Launch launch) {
        Launch copy = Tile.of(launch).launch(launch.kernel().with(sandbox.arguments.toArray()));
        sandbox.expectOutputOf(copy);
        return copy;
    }

    private void assertActsAlikeOnCopies(Launch launch, Region<?>... originals) {
        List<?> before = List.of(originals).stream().map(queue::read).toList();
        try (Workspace workspace = new Workspace(new Waits(queue, () -> false))) {
            Sandbox sandbox = new Sandbox(workspace, launch, List.of());
            runOn(sandbox, launch);
            for (int i = 0; i < originals.length; i++) {
                assertThat((Object) queue.read(originals[i])).isEqualTo(before.get(i));
            }
            queue.enqueue(launch);
            for (int i = 0; i < sandbox.arguments.size(); i++) {
                if (sandbox.arguments.get(i) instanceof Region<?> copy) {
                    assertThat((Object) queue.read(copy))
                            .isEqualTo(queue.read((Region<?>) launch.arguments().get(i)));
                }
            }
        }
    }

    @Test
    void copiesOverlapAsTheOriginalsDo() {
        int step = (int) cl.buffer(Type.INT, 1).sliceAlignment();
        Buffer<int[]> whole = cl.buffer(IntStream.range(0, 8 * step).toArray());
        Buffer<int[]> middle = whole.slice(2L * step, 2L * step);
        Kernel kernel = cl.build(Source.of("""
                kernel void k(global int* a, global int* b, global uchar* c, global int* apart, global int* empty, int step) {
                    a[0] = -7;
                    b[step] *= 3;
                    c[4] += 1;
                    apart[0] += a[0] + a[1];
                }""")).kernel("k");
        assertActsAlikeOnCopies(
                kernel.with(
                                middle,
                                whole.slice(step, 2L * step),
                                middle.as(Type.UCHAR),
                                whole.slice(6L * step, 5),
                                cl.buffer(Type.INT, 0),
                                step)
                        .over(1),
                whole);
    }

    @Test
    void imagesAndStructsAreCopiedToo() {
        assumeTrue(cl.device().hasImages());
        Image<float[]> in = cl.image(ImageFormat.RGBA_FLOAT, ImageShape.of(4, 4));
        Image<float[]> out = cl.image(ImageFormat.RGBA_FLOAT, ImageShape.of(4, 4));
        Buffer<Pair[]> pairs = cl.buffer(new Pair[] {new Pair(1, 2)});
        queue.enqueue(in.fill(3)).enqueue(out.fill(5));
        Kernel kernel = cl.build(Source.of("""
                typedef struct { int key; float value; } Pair;
                kernel void k(read_only image2d_t in, write_only image2d_t out, global Pair* pairs) {
                    write_imagef(out, (int2) (1, 2), pairs->value++ * read_imagef(in, (int2) (0, 0)));
                }""")).kernel("k");
        assertActsAlikeOnCopies(kernel.with(in, out, pairs).over(1), in, out, pairs);
    }

    @Test
    void namesADifferenceFarIntoALargeBufferAndUndoesARun() {
        Buffer<int[]> values = cl.buffer(Type.INT, 3_000_000);
        Launch launch = add(values).kernel().with(5, values).over(1).startingAt(2_999_999);
        try (Workspace workspace = new Workspace(new Waits(queue, () -> false))) {
            Sandbox sandbox = new Sandbox(workspace, launch, List.of());
            Launch copy = runOn(sandbox, launch);
            queue.enqueue(copy);
            assertThat(sandbox.match(_ -> false, 0))
                    .isEqualTo(new Match(Output.DIFFERENT, "values[2999999] is 10, not 5"));
            sandbox.undoing(_ -> false).forEach(queue::enqueue);
            queue.enqueue(copy);
            assertThat(sandbox.match(_ -> false, 0)).isEqualTo(Match.SAME);
        }
    }
}
