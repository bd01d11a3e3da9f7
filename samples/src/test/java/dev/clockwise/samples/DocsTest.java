package dev.clockwise.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and runs every Java snippet of the README and the manual. */
class DocsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern SNIPPET = Pattern.compile("```java\\n(.*?)```", Pattern.DOTALL);
    private static final Pattern CLASS = Pattern.compile("(?m)^public class (\\w+)");
    private static final Pattern LINK = Pattern.compile("]\\(([\\w./-]*)(?:#([\\w-]+))?\\)");
    private static final String SAXPY =
            "kernel void saxpy(float a, global const float* x, global float* y) { y[get_global_id(0)] += a * x[get_global_id(0)]; }";
    private static final String SURROUNDINGS = """
            import dev.clockwise.*;
            import dev.clockwise.Queue;
            import dev.clockwise.error.*;
            import dev.clockwise.profiling.*;
            import dev.clockwise.profiling.benchmark.*;
            import dev.clockwise.profiling.diff.*;
            import dev.clockwise.profiling.model.*;
            import dev.clockwise.trace.*;
            import java.io.IOException;
            import java.lang.foreign.*;
            import java.nio.FloatBuffer;
            import java.nio.channels.FileChannel;
            import java.nio.file.*;
            import java.time.Duration;
            import java.util.*;
            import org.jocl.*;

            public class Snippet {
                public static void main(String[] arguments) throws Exception {
                    Path folder = Path.of(arguments[0]);
                    Path path = folder.resolve("saxpy.cl");
                    int n = 1024;
                    float[] xs = new float[n];
                    Arrays.fill(xs, 1);
                    try (Context cl = Context.create()) {
                        Queue queue = cl.queue();
                        Kernel saxpy = cl.build(Source.file(path)).kernel("saxpy");
                        Buffer<float[]> x = cl.buffer(xs);
                        Buffer<float[]> y = cl.buffer(xs);
                        Launch launch = saxpy.with(2f, x, y).over(n);
                        %s
                    }
                }
            }""";

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(ROOT.resolve("README.md")),
                            docs.filter(file -> file.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    static List<Named<String>> snippets() throws IOException {
        List<Named<String>> snippets = new ArrayList<>();
        for (Path page : pages()) {
            SNIPPET.matcher(Files.readString(page))
                    .results()
                    .forEach(found ->
                            snippets.add(Named.of(page.getFileName() + " at " + found.start(), found.group(1))));
        }
        return snippets;
    }

    @ParameterizedTest
    @MethodSource("snippets")
    void compilesAndRuns(String snippet, @TempDir Path folder) throws Exception {
        Matcher whole = CLASS.matcher(snippet);
        String name = whole.find() ? whole.group(1) : "Snippet";
        Path source = Files.writeString(
                folder.resolve(name + ".java"), name.equals("Snippet") ? SURROUNDINGS.replace("%s", snippet) : snippet);
        Files.writeString(folder.resolve("saxpy.cl"), SAXPY);
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int code = ToolProvider.getSystemJavaCompiler()
                .run(null, errors, errors, "-proc:none", "-encoding", "UTF-8", source.toString());
        assertThat(code).as(errors.toString(UTF_8)).isZero();

        PrintStream out = System.out;
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            System.setOut(new PrintStream(new ByteArrayOutputStream()));
            loader.loadClass(name).getMethod("main", String[].class).invoke(null, (Object)
                    new String[] {folder.toString()});
        } catch (InvocationTargetException e) {
            assumeFalse(e.getCause().toString().contains("has no clock"), "the driver has no timestamps");
            throw e;
        } finally {
            System.setOut(out);
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(Path page) throws IOException {
        for (var link : LINK.matcher(Files.readString(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(Files.readString(target))
                        .containsIgnoringCase("# " + link.group(2).replace('-', ' ') + "\n");
            }
        }
    }
}
