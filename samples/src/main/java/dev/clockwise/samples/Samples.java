package dev.clockwise.samples;

import dev.clockwise.error.NoDeviceException;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The launcher. */
@CommandLine.Command(
        name = "samples",
        commandListHeading = "%nSamples:%n",
        subcommands = {
            Devices.class,
            VectorAdd.class,
            EventLeak.class,
            FirstLaunch.class,
            LaunchOverhead.class,
            MultiDevice.class,
            BlockingRead.class,
            UnstableTiming.class,
            Tune.class,
            Explain.class,
            Pipeline.class,
            Cluster.class,
            MeasureOnce.class
        })
public final class Samples implements Callable<Integer> {
    @CommandLine.Spec
    private CommandSpec spec;

    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(launcher().execute(arguments));
    }

    static CommandLine launcher() {
        return new CommandLine(new Samples())
                .setUsageHelpWidth(110)
                .setExecutionExceptionHandler((thrown, line, parsed) -> {
                    if (!(thrown instanceof NoDeviceException || thrown instanceof IOException)) {
                        throw thrown;
                    }
                    line.getErr().println(thrown.getMessage());
                    return 1;
                });
    }

    @Override
    public Integer call() {
        int code = spec.subcommands().values().stream()
                .filter(line -> line.getCommand() instanceof VectorAdd)
                .findFirst()
                .orElseThrow()
                .execute();
        spec.commandLine().usage(spec.commandLine().getOut());
        return code;
    }
}
