package dev.clockwise.tools.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.internal.driver.NativeLibrary;
import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.support.ForkedJvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A program's run under the agent. */
record Watched(String output, Report report) {
    static final Path JAR = Path.of("target/clockwise.jar").toAbsolutePath();

    private static final Pattern BINDINGS =
            Pattern.compile("test-classes$|org.jocl|lwjgl|jogamp|aparapi|bcel|commons-lang|scala");

    /** Returns a JVM with bindings on its class path, and nothing of Clockwise's. */
    static ForkedJvm plain(Class<?> program) throws IOException {
        String bindings = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(BINDINGS.asPredicate())
                .collect(Collectors.joining(File.pathSeparator));
        return ForkedJvm.of(program)
                .classPath(bindings)
                .environment(
                        "LD_LIBRARY_PATH",
                        System.getenv().getOrDefault("LD_LIBRARY_PATH", "") + File.pathSeparator + folderWithLoader());
    }

    /** Most bindings know the loader only by a name that comes with a development package. */
    private static Path folderWithLoader() throws IOException {
        Path link = Files.createDirectories(JAR.resolveSibling("loader")).resolve("libOpenCL.so");
        NativeLibrary.openLoader();
        String loader =
                Files.readString(Path.of("/proc/self/maps")).replaceFirst("(?s).* (/\\S*/libOpenCL\\.so\\S*).*", "$1");
        Files.deleteIfExists(link);
        return Files.createSymbolicLink(link, Path.of(loader)).getParent();
    }

    static String agent(Object options) {
        return "-javaagent:" + JAR + "=" + options;
    }

    static Watched run(Path folder, ForkedJvm jvm, String... arguments) throws IOException, InterruptedException {
        Path file = folder.resolve("report.json");
        String output = jvm.options(agent(file)).run(arguments).successfulOutput();
        assertThat(file).as(output).exists();
        return new Watched(output, Report.read(file));
    }

    /** Returns what a program printed as its results. */
    static List<String> results(String output) {
        return output.lines().filter(line -> line.startsWith("> ")).toList();
    }

    /** Returns the site of the line that ends in a comment. */
    static String lineOf(Class<?> program, String comment) throws IOException {
        String name = program.getSimpleName() + ".java";
        List<String> lines = Files.readAllLines(Path.of("src/test/java/programs", name));
        return name + ":"
                + (1
                        + IntStream.range(0, lines.size())
                                .filter(i -> lines.get(i).endsWith("// " + comment))
                                .findFirst()
                                .orElseThrow());
    }

    Finding finding(Finding.Kind kind) {
        return report.findings().stream()
                .filter(finding -> finding.kind() == kind)
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + kind + " in\n" + report));
    }
}
