package dev.clockwise;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.error.BuildException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTest extends DeviceTest {
    private static final String EMIT = "kernel void k(global int* out) { *out = VALUE; }";

    @TempDir
    Path temporary;

    private Path write(String name, String text) throws IOException {
        Path file = temporary.resolve("my 'kernels'").resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private int valueOf(Source source) {
        Buffer<int[]> out = cl.buffer(Type.INT, 1);
        return queue.enqueue(cl.build(source).kernel("k").with(out).over(1)).read(out)[0];
    }

    private String failureOf(Source source) {
        Throwable thrown = catchThrowable(() -> cl.build(source));
        assertThat(thrown).isInstanceOf(BuildException.class);
        return thrown.getMessage();
    }

    @Test
    void includesAreRelativeToTheIncludingFile() throws IOException {
        write("lib/a b.h", "#include \"../two.h\"\n#define VALUE (TWO * THREE)");
        write("two.h", "#define TWO 2");
        Path extra = write("extra dir/three.h", "#define THREE 3").getParent();
        Source main = Source.file(write("main.cl", "# include \"lib/a b.h\" // why\n#include <three.h>\n" + EMIT));
        assertThat(valueOf(main.includeFrom(extra))).isEqualTo(6);
        assertThat(valueOf(main.option("-I " + extra + " -cl-mad-enable"))).isEqualTo(6);
    }

    @Test
    void includesResolveInsideAJar() throws Exception {
        Path jar = temporary.resolve("my kernels.jar");
        String anchor = Marked.class.getName().replace('.', '/') + ".class";
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar));
                InputStream compiled = getClass().getResourceAsStream("/" + anchor)) {
            for (var entry : Map.of(
                            anchor,
                            compiled.readAllBytes(),
                            "dev/clockwise/cl/main.cl",
                            ("#include \"../../common lib/v.h\"\n" + EMIT).getBytes(UTF_8),
                            "dev/common lib/v.h",
                            "#define VALUE 8".getBytes(UTF_8))
                    .entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue());
            }
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            assertThat(valueOf(Source.resource(loader.loadClass(Marked.class.getName()), "cl/main.cl")))
                    .isEqualTo(8);
        }
    }

    static final class Marked {}

    @Test
    void commentsStringsAndDisabledBranchesIncludeNothing() throws IOException {
        assertThat(valueOf(Source.file(write("main.cl", """
                // #include "missing.h"
                /*
                #include "missing.h" */
                #ifdef NEVER
                #include "missing.h"
                it's not code
                #endif
                constant char text[] = "/* // #include \\"missing.h\\" é";
                #define VALUE /* a comment
                    over two lines */ sizeof(text)
                """ + EMIT)))).isEqualTo(30);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#ifndef N_H\n#define N_H\nBODY\n#endif",
                "#pragma once\nBODY",
                "#define SOME_N\n#if !defined(N_H) && 1\n#define N_H\nBODY\n#endif"
            })
    void guardedFilesMayIncludeEachOther(String guard) throws IOException {
        write("a.h", guard.replace("N_H", "A_H").replace("BODY", "#include \"b.h\"\nconstant int a = 1;"));
        write("b.h", guard.replace("N_H", "B_H").replace("BODY", "#include \"a.h\"\nconstant int b = 2;"));
        Path main = write("main.cl", "#if 0\n#include \"a.h\"\n#endif\n#include \"a.h\"\n#include \"b.h\"\n" + EMIT);
        assertThat(valueOf(Source.file(main).define("VALUE", "a + b"))).isEqualTo(3);
    }

    @Test
    void headersThatAllIncludeEachOtherStaySmall() throws IOException {
        String all = IntStream.range(0, 40)
                .mapToObj(i -> "#include \"h" + i + ".h\"\n")
                .collect(Collectors.joining());
        for (int i = 0; i < 40; i++) {
            write("h" + i + ".h", "#ifndef H%d\n#define H%d %d\n%s#endif".formatted(i, i, i, all));
        }
        assertThat(valueOf(Source.file(write("main.cl", all + EMIT)).define("VALUE", "H39")))
                .isEqualTo(39);
    }

    @Test
    void guardsRepeatedAroundIncludesStaySmallToo() throws IOException {
        StringBuilder earlier = new StringBuilder();
        for (int i = 0; i < 40; i++) {
            write("h" + i + ".h", "#ifndef H%d\n#define H%d %d\n%s#endif".formatted(i, i, i, earlier));
            earlier.append("#ifndef H%d\n#include \"h%d.h\"\n#endif\n".formatted(i, i));
        }
        assertThat(valueOf(Source.file(write("main.cl", "#include \"h39.h\"\n" + EMIT))
                        .define("VALUE", "H7")))
                .isEqualTo(7);
    }

    @Test
    void aLinkedFileFindsWhatIsBesideTheLink() throws IOException {
        Path link = write("here/v.h", "#define VALUE 9").resolveSibling("main.cl");
        assertThat(valueOf(
                        Source.file(Files.createSymbolicLink(link, write("store/k.cl", "#include \"v.h\"\n" + EMIT)))))
                .isEqualTo(9);
    }

    @Test
    void soItDoesUnderTwoPathsThatLookAlike() throws IOException {
        Path header = write("a/x.h", "#include \"v.h\"");
        write("a/v.h", "+ 1");
        Path elsewhere = write("b/v.h", "+ 20").getParent();
        Files.createSymbolicLink(elsewhere.resolve("x.h"), header);
        Files.createSymbolicLink(header.resolveSibling("link"), Files.createDirectory(elsewhere.resolve("sub")));
        Path main = write("a/main.cl", "enum { VALUE =\n#include \"x.h\"\n#include \"link/../x.h\"\n};\n" + EMIT);
        assertThat(valueOf(Source.file(main))).isEqualTo(21);
    }

    @Test
    void aHeaderComesAgainAfterItsGuardIsUndefined() throws IOException {
        write("t.h", "#ifndef T\n#define T\nconstant int NAME = 4;\n#endif");
        Path main = write(
                "main.cl",
                "#define NAME a\n#include \"t.h\"\n#undef T\n#undef NAME\n#define NAME b\n#include \"t.h\"\n" + EMIT);
        assertThat(valueOf(Source.file(main).define("VALUE", "a + b"))).isEqualTo(8);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#if __has_include(\"lib/v.h\") && !__has_include(\"no.h\") && !__has_include(<no.h>)\n#define VALUE 7\n#endif",
                "#define HAS(x) __has_include(x)\n#if HAS(\"lib/v.h\")\n#include \"lib/v.h\"\n#endif",
                "#include \"operator.h\"\n#include \"operator.h\"\n#define VALUE seven()",
                "#include \"indirect.h\"\n#include \"indirect.h\"\n#define VALUE seven()",
                "#include \"once.h\"\n#define AGAIN \"once.h\"\n#include AGAIN\n#define VALUE seven()",
                "#if 0\n#include \"once.h\"\n#endif\n#include \"once.h\"\n#include \"once.h\"\n#define VALUE seven()",
                "#include \"self.h\"",
                "#include \"outer.h\"\n#define VALUE seven()",
                "#line 4\n#include \"lib/v.h\"\n#undef VALUE\n#define VALUE __LINE__",
                "%:include \"lib//v.h\"",
                "#if 0\n#include \"broken.h\"\n#endif\n/* *\\\n/\n#include \"lib/v.h\""
            })
    void thePreprocessorsRulesHoldOnDiskAndInAnArchive(String head) throws IOException {
        Map<String, String> files = Map.of(
                "main.cl", "\uFEFF" + head + "\r\n" + EMIT,
                "lib/v.h", "\uFEFF#define VALUE 7",
                "once.h", "#pragma once\nint seven() { return 7; }",
                "operator.h", "_Pragma(\"once\")\nint seven() { return 7; }",
                "indirect.h", "#define PRAGMA(x) _Pragma(#x)\nPRAGMA(once)\nint seven() { return 7; }",
                "self.h",
                        "#ifndef A\n#define A\n#include \"self.h\"\n#elif !defined B\n#define B\n#include \"self.h\"\n#else\n#define VALUE 7\n#endif",
                "outer.h", "#include \"inner.h\"",
                "inner.h", "#ifndef I\n#define I\n#include \"outer.h\"\nint seven() { return 7; }\n#endif",
                "broken.h", "/* never closed");
        try (FileSystem archive = FileSystems.newFileSystem(temporary.resolve("k.zip"), Map.of("create", "true"))) {
            for (Path folder : List.of(temporary.resolve("my 'kernels' größe"), archive.getPath("/cl"))) {
                Files.createDirectories(folder.resolve("lib"));
                for (Map.Entry<String, String> file : files.entrySet()) {
                    Files.writeString(folder.resolve(file.getKey()), file.getValue());
                }
                assertThat(valueOf(Source.file(folder.resolve("main.cl")))).isEqualTo(7);
            }
        }
    }

    @Test
    void includeNextGoesOnToTheNextDirectory(@TempDir Path first, @TempDir Path second) throws IOException {
        Files.writeString(first.resolve("v.h"), "#include_next <v.h>\n#define VALUE (BASE + 1)");
        Files.writeString(second.resolve("v.h"), "#define BASE 6");
        assertThat(valueOf(
                        Source.of("#include <v.h>\n" + EMIT).includeFrom(first).includeFrom(second)))
                .isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-DU=1\t-DVALUE=7", " -D VALUE=7\r\n -cl-mad-enable ", "-DVALUE=\"8 -I\" -cl-mad-enable"})
    void optionsAreSplitAtAnyWhiteSpaceOutsideQuotes(String options) {
        assertThat(valueOf(Source.of("constant int I = 1;\n" + EMIT).option("").option(options)))
                .isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"größe 日本.cl", "a \"b\\c.cl"})
    void errorsSpellAFilesNameAsItIs(String name) throws IOException {
        assumeTrue(name.indexOf('\\') < 0 || File.separatorChar == '/', "the file system has no such names");
        assertThat(failureOf(Source.file(write(name, "\nconstant int x = nonsense;"))))
                .contains(name + ":2:");
        assertThat(failureOf(Source.file(write(name, "#include \"fläche.h\"")))).contains("cannot find fläche.h");
    }

    @Test
    void errorsNameTheUsersFileAndLine() throws IOException {
        write("fine.h", "\n\n\n\n\n\n");
        write("bad.h", "/*\n*/\nconstant int x = nonsense;");
        write("loop.h", "#include \"loop.h\"");
        assertThat(failureOf(Source.file(write("a.cl", "#include \"bad.h\"")).define("X")))
                .contains("bad.h:3:", "nonsense");
        assertThat(failureOf(
                        Source.file(write("b.cl", "#if 0\n#include \"fine.h\"\n#endif\nconstant int x = nonsense;"))))
                .contains("b.cl:4:");
        assertThat(failureOf(Source.file(write("c.cl", "\n#include \"missing.h\""))))
                .contains("c.cl:2:", "cannot find missing.h");
        assertThat(failureOf(Source.file(write("d.cl", "#include \"loop.h\""))))
                .containsPattern("include cycle: .*loop.h -> .*loop.h");
        assertThat(failureOf(Source.file(write("e.cl", "#define H \"bad.h\"\n#include H"))))
                .contains("bad.h:3:");
        assertThat(failureOf(Source.file(write("f.cl", "typedef int T;\nkernel void k(T t) {"))))
                .contains("f.cl:2:")
                .doesNotContain("clockwise_");
        assertThat(failureOf(Source.of(EMIT).define("VALUE").option("-cl-no-such-option")))
                .contains("-cl-no-such-option");
    }

    @Test
    void aFileAsAnEditorSavesItBuildsLikeACleanOne() throws IOException {
        Files.write(
                write("v.h", ""),
                "// gr\u00f6\u00dfe\r#define VALUE \\ \r 5 // no last newline \\"
                        .getBytes(StandardCharsets.ISO_8859_1));
        Path main = write("main.cl", "\uFEFF#include \"v.h\"\r\n/* größe → */\r\n\u00a0" + EMIT);
        assertThat(valueOf(Source.file(main))).isEqualTo(5);
        Files.writeString(main, EMIT, StandardCharsets.UTF_16);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cl.build(Source.file(main)))
                .withMessageContaining("save it as UTF-8");
    }

    @Test
    void definesAreExactInAnyLocale() {
        assumeTrue(cl.device().extensions().contains("cl_khr_fp64"), "the device has no doubles");
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.GERMANY);
        try {
            Source source = Source.of("""
                    kernel void k(global long* out) {
                        out[0] = as_int(F); out[1] = as_long(D); out[2] = I; out[3] = L; out[4] = 1-N; out[5] = sizeof(I);
                        out[6] = as_int(INF); out[7] = sizeof(TEXT); out[8] = TWICE(ON);
                    }""")
                    .define("F", 0.1f)
                    .define("D", -Math.PI)
                    .define("I", Integer.MIN_VALUE)
                    .define("L", Long.MIN_VALUE)
                    .define("N", -2)
                    .define("INF", Float.NEGATIVE_INFINITY)
                    .define("TEXT", "\"a -Db 'c'\" // note")
                    .define("TWICE(x)", "(2 * (x))")
                    .define("ON", true);
            Buffer<long[]> out = cl.buffer(Type.LONG, 9);
            assertThat(queue.enqueue(cl.build(source).kernel("k").with(out).over(1))
                            .read(out))
                    .containsExactly(
                            Float.floatToIntBits(0.1f),
                            Double.doubleToLongBits(-Math.PI),
                            Integer.MIN_VALUE,
                            Long.MIN_VALUE,
                            3,
                            4,
                            Float.floatToIntBits(Float.NEGATIVE_INFINITY),
                            10,
                            2);
        } finally {
            Locale.setDefault(before);
        }
    }

    @Test
    void textThatWouldEscapeItsDefineIsRefused() {
        Source source = Source.of(EMIT);
        assertThat(List.of("1\n#define X", "1 \\", "1 /* open", "0,5"))
                .allSatisfy(text -> assertThatIllegalArgumentException().isThrownBy(() -> source.define("K", text)));
        assertThatIllegalArgumentException().isThrownBy(() -> source.define("A B", 1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> source.option("-DK=0,5"))
                .withMessageContaining("two numbers");
    }

    @Test
    void refusesWhatIsMissingOrPastALimit() throws IOException {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cl.build(Source.file(temporary.resolve("none.cl"))))
                .withMessageContaining("no file");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cl.build(Source.resource(getClass(), "none.cl")))
                .withMessageContaining("dev/clockwise/none.cl");
        for (int i = 0; i < 70; i++) {
            write("deep" + i + ".h", "#include \"deep" + (i + 1) + ".h\"");
            write("wide" + i + ".h", i == 40 ? "int x;" : ("#include \"wide" + (i + 1) + ".h\"\n").repeat(2));
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cl.build(Source.file(write("a.cl", "#include \"deep0.h\""))))
                .withMessageContaining("limit of 64");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cl.build(Source.file(write("b.cl", "#include \"wide0.h\""))))
                .withMessageContaining("limit of 16.0 MiB");
    }

    @Test
    void listsKernels() {
        Program program = cl.build(Source.of(KERNELS));
        assertThat(program.kernelNames()).containsExactly("add", "saxpy", "spin");
        assertThat(program.parameters("saxpy")).map(Parameter::name).containsExactly("a", "x", "y");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> program.kernel("sum"))
                .withMessageContaining("[add, saxpy, spin]");
        assertThat(cl.build(Source.of("")).kernelNames()).isEmpty();
        assertThat(program.kernel("add").preferredGroupMultiple(cl.device())).isPositive();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Source.of("blur.cl"))
                .withMessageContaining("Source.file");
        assertThat(cl.build(Source.of("kernel void k(int n) {} // blur.cl")).kernelNames())
                .containsExactly("k");
    }

    @Test
    void logsWarnings() {
        assumeFalse(
                cl.device().info().platform().equals("rusticl"), "the driver keeps no log of a build that succeeds");
        Source warns = Source.of("#warning look here " + System.nanoTime() + "\n" + KERNELS)
                .uncached();
        assertThat(Logs.during(() -> assertThat(cl.build(warns).buildLog()).contains("look here")))
                .contains("WARN", "look here");
    }
}
