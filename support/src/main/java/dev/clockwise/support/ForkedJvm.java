package dev.clockwise.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs a main class in a JVM of its own, on the same class path and device. */
public final class ForkedJvm {
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    private final Class<?> main;
    private final List<String> options = new ArrayList<>(List.of("--enable-native-access=ALL-UNNAMED"));
    private final Map<String, String> environment = new HashMap<>();
    private String classPath = System.getProperty("java.class.path");

    /** How a JVM ended, with its standard output and error together. */
    public record Result(int exitCode, String output) {
        /** Returns the output, or fails with it if the JVM did not exit with 0. */
        public String successfulOutput() {
            if (exitCode != 0) {
                throw new AssertionError("The JVM exited with " + exitCode + ":\n" + output);
            }
            return output;
        }

        /** Returns the last line of a successful run. */
        public String lastLine() {
            String text = successfulOutput().strip();
            return text.substring(text.lastIndexOf('\n') + 1);
        }
    }

    /** A JVM that has been started. */
    public record Running(Process process, Path log) {
        public void awaitOutput(String text) throws IOException, InterruptedException {
            while (!output().contains(text)) {
                if (process.waitFor(10, TimeUnit.MILLISECONDS) && !output().contains(text)) {
                    throw new AssertionError("The JVM never printed " + text + ": " + result());
                }
            }
        }

        public Result result() throws IOException, InterruptedException {
            try {
                if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                    throw new AssertionError("The JVM hangs:\n" + output());
                }
                return new Result(process.exitValue(), output());
            } finally {
                process.destroyForcibly();
                Files.deleteIfExists(log);
            }
        }

        private String output() throws IOException {
            return new String(Files.readAllBytes(log), UTF_8);
        }
    }

    private ForkedJvm(Class<?> main) {
        this.main = main;
    }

    public static ForkedJvm of(Class<?> main) {
        return new ForkedJvm(main);
    }

    public ForkedJvm options(String... jvmOptions) {
        options.addAll(List.of(jvmOptions));
        return this;
    }

    public ForkedJvm classPath(String entries) {
        classPath = entries;
        return this;
    }

    public ForkedJvm environment(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public Running start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-Dclockwise.device=" + System.getProperty("clockwise.device", ""));
        command.addAll(options);
        command.addAll(List.of("-cp", classPath, main.getName()));
        command.addAll(List.of(arguments));
        Path log = Files.createTempFile("clockwise-jvm", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        return new Running(builder.start(), log);
    }

    public Result run(String... arguments) throws IOException, InterruptedException {
        return start(arguments).result();
    }
}
