package dev.clockwise.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.Context;
import dev.clockwise.profiling.benchmark.Explanation;
import dev.clockwise.profiling.benchmark.Measurement;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeTest {
    private static final String KERNELS = "src/test/resources/dev/clockwise/tools/cli/kernels.cl";

    @TempDir
    Path folder;

    private Outcome time(String options) {
        return Outcome.of(Arrays.stream(("time " + KERNELS + " --budget 20ms " + options).split(" "))
                .map(word -> word.replace("FOLDER", folder.toString()))
                .toArray(String[]::new));
    }

    @Test
    void measuresAndSaves() throws IOException {
        Outcome outcome = time("-k saxpy -r 256 -a a=2 --bytes 3072 -o FOLDER/m.json")
                .assumingClock()
                .succeeded();

        Measurement saved = Measurement.read(folder.resolve("m.json"));
        assertThat(saved.bytes()).isEqualTo(3072);
        assertThat(outcome.out()).isEqualToIgnoringNewLines(saved.toString());
        assertThat(outcome.err()).contains("global float* x: 256 elements, 0..1", "Restored before each run: y");
    }

    @Test
    void startsEveryRunFromTheSameContents() throws IOException {
        time("-k once -r 1 -o FOLDER/restored.json").assumingClock().succeeded();
        time("-k once -r 1 -o FOLDER/left.json --no-restore").succeeded();

        assertThat(Measurement.read(folder.resolve("restored.json")).median())
                .isGreaterThan(
                        Measurement.read(folder.resolve("left.json")).median().multipliedBy(3));
    }

    @Test
    void comparesKernelsThatSeeOneBufferAsScalarsAndVectors() {
        Outcome outcome =
                time("-k saxpy -k saxpy4 -r 256 -r 64 -a a=2").assumingClock().succeeded();

        assertThat(outcome.out()).startsWith("saxpy4 against saxpy");
        assertThat(outcome.err()).contains("global float4* y: 64 elements");
    }

    @Test
    void checksEveryOutputOfAComparison() {
        String both = "-k saxpy -k nearly -r 256 ";
        time(both + "-a a=2").assumingClock().succeeded();
        time(both + "-a a=2 --tolerance 0").failedWith(ExitStatus.DIFFERENT, "differ in y");
        time(both + "-a a=3").failedWith(ExitStatus.DIFFERENT, "differ in x");
        time(both + "-a a=3 --no-check").succeeded();
    }

    @Test
    void comparesTwoFiles() throws IOException {
        Path other = Files.copy(Path.of(KERNELS), folder.resolve("other.cl"));

        Outcome outcome = Outcome.of("time", KERNELS, other.toString(), "-ksaxpy", "-r256", "-aa=2", "--budget=20ms");

        assertThat(outcome.assumingClock().succeeded().out())
                .startsWith(other + ":saxpy against " + KERNELS + ":saxpy");
    }

    @Test
    void explains() throws IOException {
        Path file = Files.writeString(folder.resolve("one.cl"), "kernel void one(global int* p) { p[0] = 100; }");
        Path saved = folder.resolve("why.json");

        Outcome.of("time", file.toString(), "-r1", "--explain", "--budget=20ms", "-o" + saved)
                .assumingClock()
                .succeeded();

        assertThat(Explanation.read(saved).toString()).startsWith("one takes");
        assertThat(Outcome.of("show", saved.toString()).succeeded().out()).startsWith("one takes");
    }

    @Test
    void passesStructsVectorsAndFilesAsGiven() throws IOException {
        Files.write(
                folder.resolve("table"),
                ByteBuffer.allocate(8)
                        .order(ByteOrder.nativeOrder())
                        .putInt(4, 77)
                        .array());
        String given = "-k expect -r 64 -a s.sign=-3 -a s.count=0xffffffffffffffff -a bodies.mass=2.5"
                + " -a bodies.tag.id=5..6 -i table=FOLDER/table -a v=";

        time(given + "1,2,4").failedWith(ExitStatus.ERROR, "writes before the start of out");
        time(given + "1,2,3").assumingClock().succeeded();
    }

    @Test
    void makesImages() {
        try (Context cl = Context.create()) {
            assumeTrue(cl.device().hasImages(), "the device has no images");
        }
        Outcome outcome = time("-k invert -r 16x8 --format in=RGBA_UINT8 --format out=rgba_uint8");

        assertThat(outcome.err()).contains("16 x 8 RGBA UINT8", "Restored before each run: out");
        outcome.assumingClock().succeeded();
    }

    @Test
    void asksForAllThatIsMissingWithACommandThatRuns() {
        Outcome asked = time("-k tiled");
        asked.failedWith(
                ExitStatus.ERROR, "Missing: the range, the groups, int width, the length of local float* tile");

        String example = asked.err().lines().toList().getLast().strip();
        assertThat(example).endsWith("--range 1024x1024 --groups 8x8 --arg width=1024 --length tile=64");
        Outcome.of(example.substring("clockwise ".length()).split(" "))
                .assumingClock()
                .succeeded();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -r 8                                     | Missing: the kernel, one of expect, invert
            -k sxpy                                  | There is no kernel sxpy
            -k saxpy -a a=two                        | Cannot set float a to two: 'two' is not a number
            -k saxpy -a a=1e39                       | outside the range of float
            -k saxpy -a a=1,2                        | give one value
            -k saxpy -a a=1 -a x=2..1                | ends below its start
            -k saxpy -a b=1                          | no parameter b that takes --arg; those that do are a, x, y
            -k saxpy -a a=1 -l a=4                   | no parameter a that takes --length
            -k saxpy -a a=1 -i x=FOLDER/none         | There is no file
            -k saxpy -a a=1 -i a=pom.xml             | both an --arg and an --input
            -k saxpy -i a=pom.xml                    | but float a takes 4
            -k saxpy -a a=1 -r 0                     | '0' is not one to three positive sizes
            -k saxpy -a a=1 -r 999999999999          | Give a smaller --range or --length
            -k saxpy -a a=1 -r 64 -g 8x8             | the same number of dimensions
            -k saxpy -a a=1 -r 65536 -g 65536        | this kernel may have
            -k saxpy -a a=1 -r 64 -l y=60            | saxpy writes past the end of y
            -k saxpy -k saxpy4 --explain             | --explain takes one launch
            -k saxpy -g 1 -g 2 -g 4                  | at most two
            -k saxpy -k once -a a=1 -r 1             | only one kernel has y
            -k saxpy -a a=1 -o FOLDER/m.xml          | Cannot tell a format
            -k saxpy -a a=1 -o pom.xml/m.json        | is not a folder
            -k saxpy -a a=1 -d no-such-device        | No device matches
            -k saxpy -a a=1 --timeout soon           | is not a positive time
            -k tiled -r 8x8 -g 4x4 -l tile=4 -a width=1.5        | '1.5' is not an integer
            -k tiled -r 8x8 -g 4x4 -l tile=4 -a width=2147483648 | outside the range of int
            -k invert -r 8x8                         | the format of read_only image2d_t in
            -k shifted -DSHIFT=nothing               | undeclared identifier
            """)
    void namesTheCauseOfBadInput(String options, String message) {
        time(options).failedWith(ExitStatus.ERROR, message);
    }
}
