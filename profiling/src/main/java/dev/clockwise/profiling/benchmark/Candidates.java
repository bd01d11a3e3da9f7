package dev.clockwise.profiling.benchmark;

import dev.clockwise.Command;
import dev.clockwise.Kernel;
import dev.clockwise.Program;
import dev.clockwise.Source;
import dev.clockwise.error.BuildException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds, launches and checks each configuration once, and owns the programs of those that work. */
final class Candidates implements AutoCloseable {
    final Map<Configuration, Runner> working = new LinkedHashMap<>();
    final List<Ranking.Disqualified> skipped = new ArrayList<>();

    private final Setup setup;
    private final Source source;
    private final String kernel;
    private final Function<Variant, Runner> runners;
    private final Map<Map<String, Integer>, Program> programs = new HashMap<>();
    private final Map<Map<String, Integer>, BuildException> unbuildable = new HashMap<>();
    private OutputCheck<?>.@Nullable Judge judge;

    Candidates(Setup setup, Source source, String kernel, Function<Variant, Runner> runners) {
        this.setup = setup;
        // Hundreds of losers would push the programs that matter out of the cache.
        this.source = source.uncached();
        this.kernel = kernel;
        this.runners = runners;
    }

    void admit(
            List<Configuration> all,
            @Nullable Command reference,
            BiFunction<Kernel, Configuration, Command> launch,
            Consumer<Tuner.Progress> progress) {
        if (reference != null) {
            firstRun(runners.apply(Variant.of(reference)));
        }
        int done = 0;
        for (Configuration configuration : all) {
            setup.waits().requireNotCancelled();
            String problem = problemWith(configuration, launch);
            if (problem != null) {
                skipped.add(new Ranking.Disqualified(configuration.toString(), problem));
            }
            progress.accept(new Tuner.Progress("trying", ++done, all.size()));
        }
        if (working.isEmpty()) {
            throw new IllegalStateException(
                    "None of the " + all.size() + " configurations that the constraints allow works"
                            + skipped.stream()
                                    .limit(3)
                                    .map(one -> "\n  " + one.name() + ": " + one.reason())
                                    .collect(Collectors.joining()));
        }
    }

    private @Nullable String problemWith(
            Configuration configuration, BiFunction<Kernel, Configuration, Command> launch) {
        return Attempts.problemWith(setup.waits(), () -> {
            Command command = launch.apply(program(configuration).kernel(kernel), configuration);
            Runner runner = runners.apply(Variant.of(configuration.toString(), command));
            String difference = firstRun(runner);
            if (difference == null) {
                working.put(configuration, runner);
            }
            return difference;
        });
    }

    private Program program(Configuration configuration) {
        BuildException known = unbuildable.get(configuration.defines());
        if (known != null) {
            throw known;
        }
        try {
            return programs.computeIfAbsent(
                    configuration.defines(), key -> setup.queue().context().build(configuration.applyTo(source)));
        } catch (BuildException e) {
            unbuildable.put(configuration.defines(), e);
            throw e;
        }
    }

    private @Nullable String firstRun(Runner runner) {
        OutputCheck<?> check = setup.check();
        if (judge != null) {
            return judge.difference(runner);
        }
        if (check == null) {
            runner.runFirst();
        } else {
            judge = check.start(setup, runner);
        }
        return null;
    }

    @Override
    public void close() {
        programs.values().forEach(Program::close);
        if (judge != null) {
            judge.close();
        }
    }
}
