package dev.clockwise.tools.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "show", description = "Print a saved result, or convert it to another format.")
final class ShowCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "FILE",
            description = "A report, diff, measurement, comparison, ranking, tuning or explanation, saved as JSON.")
    Path file = Path.of("");

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write it to a file that ends in .html, .json, .trace.json, .csv or .txt.")
    @Nullable
    Path output;

    @Override
    public Integer call() throws IOException {
        if (output == null) {
            spec.commandLine()
                    .getOut()
                    .println(ResultFiles.read(file).toString().stripTrailing());
        } else {
            ResultFiles.requireWritable(output);
            ResultFiles.read(file).write(output);
        }
        return 0;
    }
}
