package dev.clockwise.tools.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.clockwise.error.ClException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command's entry: it chooses the subcommand, and words whatever goes wrong. */
@Command(
        name = "clockwise",
        description = "Times OpenCL kernels, and shows saved results.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {DevicesCommand.class, ShowCommand.class, DiffCommand.class, TimeCommand.class})
public final class Cli {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Cli() {}

    public static void main(String[] arguments) {
        Map.of("defaultLogLevel", "warn", "showThreadName", "false", "showLogName", "false")
                .forEach((name, value) -> System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + name, value));
        ChildJvm.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Cli())
                .registerConverter(Sizes.class, Sizes::parse)
                // A bare locale would turn the µ of every time into a question mark.
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setErr(new PrintWriter(System.err, true, UTF_8))
                .setUsageHelpWidth(110)
                .setUsageHelpLongOptionsMaxWidth(28)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(Cli::misused)
                .setExecutionExceptionHandler(Cli::failed);
    }

    private static int misused(ParameterException thrown, String[] arguments) {
        CommandLine line = thrown.getCommandLine();
        if (arguments.length == 0) {
            line.usage(line.getErr());
        } else {
            line.getErr().println(thrown.getMessage());
            UnmatchedArgumentException.printSuggestions(thrown, line.getErr());
            line.getErr().println("See " + line.getCommandSpec().qualifiedName() + " --help.");
        }
        return ExitStatus.ERROR;
    }

    private static int failed(Exception thrown, CommandLine line, ParseResult parsed) {
        switch (thrown) {
            case NoSuchFileException e -> line.getErr().println("There is no file " + e.getFile());
            case AccessDeniedException e -> line.getErr().println("There is no permission for " + e.getFile());
            case UncheckedIOException e -> line.getErr().println(e.getMessage());
            case IOException _, IllegalArgumentException _, IllegalStateException _, ClException _ ->
                line.getErr().println(thrown.getMessage());
            // Anything else is a fault of Clockwise, for which the trace is the useful part.
            default -> thrown.printStackTrace(line.getErr());
        }
        return ExitStatus.ERROR;
    }
}
