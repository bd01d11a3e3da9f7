package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.clockwise.internal.driver.Gate;
import dev.clockwise.trace.ClCall;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings({"ArrayRecordComponent", "UnusedVariable"})
class StructCheckTest extends DeviceTest {
    record Range(int low, int high) {}

    record Swapped(int high, int low) {}

    record Mistyped(int from, float to) {}

    private int run(Kernel kernel, Object value) {
        Buffer<int[]> out = cl.buffer(Type.INT, 1);
        return queue.enqueue(kernel.with(value, out).over(1)).read(out)[0];
    }

    private void assertRefused(Kernel kernel, Object value, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.with(value, Argument.NULL_BUFFER))
                .withMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "struct range { int low, high; }; typedef struct range R; typedef const R T;",
                "typedef struct range T;\nstruct\nrange\n{\r\n  int low; // first\n  unsigned int high;\n};",
                "typedef struct __attribute__((aligned(sizeof(int)))) { int low; int high; } __attribute__((unused)) T;",
                "#define ALIGN(n) __attribute__((aligned(n)))\ntypedef struct ALIGN(4) r { int low ALIGN(4); int high; } T;",
                "typedef struct { int low;\n#ifdef WIDE\nint middle;\n#endif\nint high; } T;",
                "#ifdef OTHER\ntypedef struct { float high, x; } T;\n#else\ntypedef struct { int low, high; } T;\n#endif",
                "#define BOUNDS int low; \\\n int high;\ntypedef struct { BOUNDS } T;",
                "#define FIELD(type, name) type name;\ntypedef struct { FIELD(int, low) FIELD(int, high) } T;",
                "#define ALL(X) X(int, low) X(int, high)\n#define DECLARE(t, n) t n;\ntypedef struct { ALL(DECLARE) } T;",
                "#define RANGE(N, E) typedef struct { E low; E high; } N\nRANGE(T, int);",
                "#define TAG(n) n##_s\nstruct TAG(range) { int low, high; }; typedef struct TAG(range) T;",
                "constant char a = '\"'; typedef struct { int low, high; } T; constant char b = '\"';",
                "typedef struct { struct { int low; }; struct { int high; }; } T;",
                "typedef int index; typedef struct { index low; enum { A, B } high; } R;\n#define T R"
            })
    void aStructIsCheckedHoweverItIsSpelled(String declaration) {
        Kernel kernel = build(declaration + "\nkernel void k(T t, global int* out) { *out = t.high - t.low; }");
        assertThat(run(kernel, new Range(3, 10))).isEqualTo(7);
        assertRefused(kernel, new Swapped(10, 3), "of the kernel's struct, and Swapped.");
        assertRefused(kernel, new Mistyped(3, 10), "Mistyped has float there, at byte 4");
    }

    @Test
    void nestedStructsAndArraysAreCheckedAlsoFromTheCache() {
        record Right(
                Range all,
                @Length(2) Range[] parts,
                @Length(4) float[] grid) {}
        record Renamed(
                Swapped whole,
                @Length(2) Range[] parts,
                @Length(4) float[] grid) {}
        record InArray(
                Range all,
                @Length(2) Swapped[] parts,
                @Length(4) float[] grid) {}
        record LastOfGrid(
                Range all,
                @Length(2) Range[] parts,
                @Length(3) float[] most,
                int last) {}
        for (int build = 0; build < 2; build++) {
            Kernel kernel = build("""
                    typedef struct { int low, high; } Range;
                    typedef struct { Range all, parts[1 + 1]; float grid[2][2]; } T;
                    kernel void k(global T* t, global int* out) { *out = t->parts[1].high + t->grid[1][1]; }""");
            Range range = new Range(1, 2);
            Range[] ranges = {range, range};
            assertThat(run(kernel, cl.buffer(new Right[] {new Right(range, ranges, new float[] {0, 0, 0, 5})})))
                    .isEqualTo(7);
            assertRefused(kernel, cl.buffer(Type.struct(Renamed.class), 1), "Swapped.low at byte 4");
            assertRefused(kernel, cl.buffer(Type.struct(InArray.class), 1), "Swapped.low at byte 12");
            assertRefused(kernel, cl.buffer(Type.struct(LastOfGrid.class), 1), "grid is float");
        }
    }

    @Test
    void aRecordMayNameAndGroupTheSameBytesOtherwise() {
        record Flat(float x, float y, float z, int unused, int rgba, int either, int from, int to, long a, long b) {}
        Kernel kernel = build("""
                typedef struct {
                    float3 position;
                    uchar4 colour;
                    union { float f; int i; } either;
                    struct { int low, high; } range;
                    char reserved[16];
                } T;
                kernel void k(T t, global int* out) { *out = t.position.z + t.colour.y + t.either.i + t.range.high; }""");
        assertThat(run(kernel, new Flat(0, 0, 1, 0, 0x20_20_20_20, 300, 0, 4000, 0, 0)))
                .isEqualTo(4333);
    }

    @Test
    void aNarrowerNumberIsRefusedWherePaddingHidesIt() {
        record Narrow(long total, int count) {}
        assertRefused(
                build("typedef struct { long total; long count; } T; kernel void k(T t, global int* out) {}"),
                new Narrow(1, -1),
                "count is long in the kernel's struct, and Narrow has int there");
    }

    @Test
    void everyFieldOfALargeStructIsChecked() {
        record Wrong(@Length(99) int[] most, float last) {}
        String fields = IntStream.range(0, 100).mapToObj(i -> "int f" + i + ";").collect(Collectors.joining());
        assertRefused(
                build("typedef struct {" + fields + "} T; kernel void k(T t, global int* out) {}"),
                new Wrong(new int[99], 0),
                "f99 is int");
    }

    @ParameterizedTest
    @ValueSource(ints = {CL.CL_BUILD_PROGRAM_FAILURE, CL.CL_INVALID_BINARY})
    void aCompilerThatFailsOnTheQuestionsStillBuildsTheProgram(int code) {
        AtomicInteger builds = new AtomicInteger();
        Gate failsFirstBuild = (call, body) ->
                call == ClCall.BUILD_PROGRAM && builds.incrementAndGet() == 1 ? code : Gate.OPEN.pass(call, body);
        try (Context failing = Contexts.on(List.of(cl.device()), failsFirstBuild)) {
            Kernel kernel = failing.build(Source.of("""
                    typedef struct { int low, high; } T;
                    kernel void k(T t, global int* out) { *out = t.high - t.low; }""").uncached()).kernel("k");
            Buffer<int[]> out = failing.buffer(Type.INT, 1);
            assertThat(failing.queue()
                            .enqueue(kernel.with(new Range(3, 10), out).over(1))
                            .read(out))
                    .containsExactly(7);
            assertThat(builds).hasValue(2);
        }
    }

    @Test
    void typedefsAndStructsTakeNoSecondCompileAndLeaveNoTrace() {
        Recorder recorder = Recorder.on(cl);
        Program program = cl.build(Source.of("""
                typedef float real;
                struct range { real low, high; };
                typedef struct node { struct range range; global struct node* next; } Node;
                kernel void k(real scale, struct range range, global Node* nodes) { nodes->range.low = scale * range.high; }""").option("-Werror").uncached());
        assertThat(recorder.count(ClCall.BUILD_PROGRAM)).isOne();
        assertThat(program.kernelNames()).containsExactly("k");
        assertThat(program.buildLog()).doesNotContain("clockwise");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> program.kernel("k").with(1.0, new Range(1, 2), Argument.NULL_BUFFER))
                .withMessageContaining("low is float");
    }
}
