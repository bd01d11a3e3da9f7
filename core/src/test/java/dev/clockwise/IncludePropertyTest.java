package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/** Random trees of headers, built by Clockwise and by plain JOCL. Each line that is compiled goes into a hash, which must agree. */
class IncludePropertyTest {
    private static final int HEADERS = 6;
    private static final List<String> FOLDERS = List.of("src", "src/sub", "first", "second");
    private static final List<String> GUARDS = List.of(
            "#ifndef G@\n#define G@\nBODY#endif\n",
            "// guarded\n#if !defined(G@) && 1\n#define G@\nBODY#endif",
            "#pragma once\nBODY",
            "_Pragma(\"once\")\nBODY",
            "#ifdef F0\n#pragma once\n#endif\n#ifndef G@\n#define G@\nBODY#endif\n",
            "h += 5;\n#ifndef G@\n#define G@\nBODY#else\nh += 3;\n#endif\n",
            "#ifndef G@\n#define G@\nBODY#elif !defined AGAIN@\n#define AGAIN@\nBODY#endif\n");

    @Property(tries = 8, seed = "20270105", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void aTreeOfHeadersMeansWhatItDoesToTheDriver(@ForAll long seed) throws IOException {
        Path root = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "headers")
                .toAbsolutePath();
        Path main = new Tree(root, new Random(seed)).write();
        String options = "-I " + root.resolve("first") + " -I " + root.resolve("second");
        Source source = Source.file(main).option(options);
        try (Context cl = Context.create()) {
            assertThat(byClockwise(cl, source)).as("%s", root).isEqualTo(byDriver(cl, main, options));
            Files.writeString(root.resolve("second/optional.h"), "h = h * 31 + 77;\n");
            assertThat(byClockwise(cl, source)).as("%s", root).isEqualTo(byDriver(cl, main, options));
        }
    }

    private static int byClockwise(Context cl, Source source) {
        Buffer<int[]> out = cl.buffer(Type.INT, 1);
        return cl.queue()
                .enqueue(cl.build(source).kernel("k").with(out).over(1))
                .read(out)[0];
    }

    private static int byDriver(Context cl, Path main, String options) {
        // The comment keeps a driver's own cache from answering.
        String text = "// " + System.nanoTime() + "\n#include \"" + main + "\"\n";
        cl_program program = CL.clCreateProgramWithSource(Jocl.handle(cl), 1, new String[] {text}, null, null);
        assertThat(CL.clBuildProgram(program, 0, null, options, null, null)).isZero();
        cl_kernel kernel = CL.clCreateKernel(program, "k", null);
        Buffer<int[]> out = cl.buffer(Type.INT, 1);
        CL.clSetKernelArg(kernel, 0, Sizeof.cl_mem, Pointer.to(Jocl.handle(out)));
        assertThat(CL.clEnqueueNDRangeKernel(
                        Jocl.handle(cl.queue()), kernel, 1, null, new long[] {1}, null, 0, null, null))
                .isZero();
        CL.clFinish(Jocl.handle(cl.queue()));
        CL.clReleaseKernel(kernel);
        CL.clReleaseProgram(program);
        return cl.queue().read(out)[0];
    }

    private static final class Tree {
        private final Path root;
        private final Random random;
        // One such line hands a whole tree to the driver, so most trees have none.
        private final boolean unusual;
        private final Path[] headers = new Path[HEADERS];
        private final boolean[] guarded = new boolean[HEADERS];

        Tree(Path root, Random random) {
            this.root = root;
            this.random = random;
            this.unusual = random.nextInt(3) == 0;
        }

        Path write() throws IOException {
            for (String folder : FOLDERS) {
                Files.createDirectories(root.resolve(folder));
            }
            for (int i = 0; i < HEADERS; i++) {
                headers[i] = root.resolve(pick(FOLDERS)).resolve("h" + i + ".h");
                guarded[i] = random.nextInt(3) > 0;
            }
            for (int i = 0; i < HEADERS; i++) {
                String text = (guarded[i] ? pick(GUARDS) : "BODY")
                        .replace("@", "" + i)
                        .replace("BODY", lines(headers[i], i, 4, 0));
                Files.writeString(headers[i], random.nextInt(4) == 0 ? "\uFEFF" + text.replace("\n", "\r\n") : text);
                if (random.nextInt(3) == 0 && !headers[i].startsWith(root.resolve("second"))) {
                    Files.writeString(root.resolve("second/h" + i + ".h"), "h = h * 31 + 1000;\n");
                }
            }
            Path main = root.resolve("src/main.cl");
            return Files.writeString(
                    main,
                    "kernel void k(global uint* out) {\nuint h = 1;\n" + lines(main, -1, 8, 0) + "*out = h;\n}\n");
        }

        private String lines(Path file, int index, int count, int depth) {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < count; i++) {
                String flag = "F" + random.nextInt(2);
                text.append(
                        switch (random.nextInt(depth < 2 ? 10 : 8)) {
                            case 0 -> pick(List.of("#define ", "#undef ")) + flag + "\n";
                            case 1 ->
                                unusual ? pick(List.of("#line 500\n", "# 40 \"other.c\"\n")) : "/* two\nlines */\n";
                            case 2 ->
                                "#if __has_include(@)\n#include @\n#endif\n"
                                        .replace("@", pick(List.of("\"optional.h\"", "<optional.h>")));
                            case 3, 4, 5, 6, 7 -> include(file, index);
                            default ->
                                pick(List.of(
                                                "#ifdef " + flag,
                                                "#ifndef " + flag,
                                                "#if 0",
                                                "#if __has_include(<h" + random.nextInt(HEADERS) + ".h>)"))
                                        + "\n" + lines(file, index, 1, depth + 1) + "#else\n"
                                        + lines(file, index, 1, depth + 1) + "#endif\n";
                        });
                text.append("h = h * 31 + __LINE__ + ")
                        .append(random.nextInt(1000))
                        .append(";\n");
            }
            return text.toString();
        }

        /** An include that leads back goes to a guarded file, so that every tree ends. */
        private String include(Path file, int index) {
            int target = random.nextInt(HEADERS);
            if (target <= index && !guarded[target]) {
                return "";
            }
            Path header = headers[target];
            String path = header.startsWith(root.resolve("src")) || random.nextBoolean()
                    ? "\"" + file.getParent().relativize(header).toString().replace('\\', '/') + "\""
                    : pick(List.of("<@>", "\"@\"", "<.//@>"))
                            .replace("@", header.getFileName().toString());
            return unusual && !path.contains("//") && random.nextInt(4) == 0
                    ? "#undef NAME\n#define NAME " + path + "\n#include NAME\n"
                    : pick(List.of("#include ", "  # include /* why */ ", "#include \\\n")) + path + "\n";
        }

        private String pick(List<String> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
