package dev.clockwise.benchmarks;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** The launcher. With no command it runs the comparison with the peers. */
@CommandLine.Command(
        name = "bench",
        description =
                "Times Clockwise beside JOCL, LWJGL and JogAmp with JMH, on the device that CLOCKWISE_DEVICE selects.",
        subcommands = {
            FreshJvm.class,
            Soak.class,
            SamplingError.class,
            ReportScale.class,
            Accuracy.class,
            Catalogue.class
        })
public final class Bench implements Callable<Integer> {
    @CommandLine.Parameters(
            arity = "0..1",
            paramLabel = "REGEX",
            description = "Run only the work whose name contains a match.")
    String filter = "";

    @CommandLine.Option(
            names = "--passes",
            description = "How often to go through all libraries, with new contexts (${DEFAULT-VALUE}).")
    int passes = 3;

    @CommandLine.Option(
            names = "--turns",
            description =
                    "How often each library does each piece of work in a pass. Many short turns even out a noisy machine (${DEFAULT-VALUE}).")
    int turns = 1;

    @CommandLine.Option(names = "--millis", description = "The length of a JMH iteration (${DEFAULT-VALUE}).")
    int millis = 200;

    @CommandLine.Option(names = "--libraries", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
    Set<Library> libraries = EnumSet.allOf(Library.class);

    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        List<Work> chosen = Work.ALL.stream()
                .filter(work -> Pattern.compile(filter).matcher(work.name()).find())
                .toList();
        new Comparisons(chosen, libraries, millis).run(passes, turns);
        return 0;
    }

    @SuppressWarnings("AnnotateFormatMethod") // not worth a dependency
    static void print(String format, Object... values) {
        System.out.println(format.formatted(values));
    }

    static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
