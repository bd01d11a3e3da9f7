package dev.clockwise.profiling.benchmark;

import dev.clockwise.Command;
import dev.clockwise.Launch;
import dev.clockwise.error.ClException;
import dev.clockwise.profiling.benchmark.Experiment.Kind;
import dev.clockwise.profiling.benchmark.Experiment.Output;
import dev.clockwise.profiling.benchmark.Plans.Plan;
import dev.clockwise.profiling.benchmark.Sandbox.Match;
import dev.clockwise.profiling.internal.source.KernelSource;
import dev.clockwise.profiling.internal.source.KernelSource.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** Runs a launch and its variations on copies of its buffers, checks their outputs, and times them in the same rounds. */
final class Explainer {
    private record Trial(Plan plan, Series series, Match match) {
        Experiment with(Estimate speedup) {
            return new Experiment(plan.kind(), plan.name(), speedup, match.output(), match.difference(), plan.change());
        }
    }

    private final Specimen specimen;
    private final Workspace workspace;
    private final Sandbox sandbox;
    private final Plans plans;
    private final Variant unchanged;
    private final boolean bytesInferred;
    private final double tolerance;
    /** The user's settings, with a set-up that undoes the last run. */
    private final Benchmark benchmark;

    private final List<Trial> trials = new ArrayList<>();

    private Explainer(Benchmark given, Specimen specimen, Workspace workspace) {
        Setup setup = given.setup;
        this.specimen = specimen;
        this.workspace = workspace;
        this.sandbox = new Sandbox(workspace, specimen.launch, setup.before());
        this.plans = new Plans(specimen, workspace, sandbox.arguments, setup.mode());
        this.unchanged = new Variant(specimen.launch.name(), plans.launches(List.of(specimen.tile)));
        this.bytesInferred = setup.bytes() == 0;
        this.tolerance = setup.check() == null ? 0 : setup.check().tolerance();
        sandbox.expectOutputOf(unchanged.commands().getFirst());
        long bytes = bytesInferred ? specimen.inferredBytes() : setup.bytes();
        this.benchmark = (bytes > 0 ? given.bytes(bytes) : given)
                .margin(Experiment.MARGIN)
                .setUp(sandbox.undoing(parameter -> specimen.isUsedAs(parameter, Use.WRITTEN))
                        .toArray(Command[]::new));
    }

    static Explanation explain(Benchmark benchmark, Launch launch) {
        Setup setup = benchmark.setup;
        setup.waits().requireNotCancelled();
        // A part without work-items is checked like the whole, and waits for the same events.
        setup.queue().enqueue(launch.splitBy(0, 1).getFirst());
        setup.waits().finish();
        Specimen specimen = new Specimen(launch, setup.queue().device());
        if (specimen.tile.size().volume() == 0) {
            throw new IllegalArgumentException("Cannot explain " + launch + ": it has no work-items");
        }
        specimen.source().flatMap(KernelSource::programVariable).ifPresent(variable -> {
            throw new IllegalArgumentException(
                    "Cannot explain " + launch.name() + ": its runs would change the variable " + variable
                            + " of its program, which cannot be copied. Pass that in a buffer.");
        });
        try (Workspace workspace = new Workspace(setup.waits())) {
            Explainer explainer = new Explainer(benchmark, specimen, workspace);
            Setup cold = explainer.benchmark.mode(Mode.COLD_CACHE).setup;
            return cold.withRunners(explainer::run);
        }
    }

    private Explanation run(Function<Variant, Runner> coldRunners) {
        Setup setup = benchmark.setup;
        Function<Variant, Runner> runners =
                setup.mode() == Mode.COLD_CACHE ? coldRunners : variant -> new Runner(setup, variant, null);
        Runner baseline = runners.apply(unchanged);
        boolean repeats = firstRun(baseline).output() == Output.SAME;
        for (Plan plan : plans.allowed) {
            admit(plan, plan.kind() == Kind.COLD_CACHE ? coldRunners : runners, repeats);
        }
        Setup plain = benchmark.mode(Mode.BACK_TO_BACK).setUp().setup;
        Yardsticks yardsticks = new Yardsticks(
                workspace,
                Math.min(setup.bytes(), specimen.bufferBytes()),
                variant -> new Runner(plain, variant, null));

        List<Series> all = new ArrayList<>(List.of(new Series(baseline)));
        trials.forEach(trial -> all.add(trial.series));
        all.addAll(yardsticks.series());
        long start = System.nanoTime();
        List<Estimate> speedups = setup.procedure().survey(all);
        Measurement.Stop stop = System.nanoTime() - start < setup.procedure().budgetNanos()
                ? Measurement.Stop.VERDICT_REACHED
                : Measurement.Stop.BUDGET_SPENT;

        List<Experiment> experiments = new ArrayList<>();
        trials.forEach(trial -> experiments.add(trial.with(speedups.get(all.indexOf(trial.series)))));
        return conclude(baseline.result(all.getFirst(), stop, new double[0]), experiments, yardsticks);
    }

    private void admit(Plan plan, Function<Variant, Runner> runners, boolean repeats) {
        benchmark.setup.waits().requireNotCancelled();
        String problem = Attempts.problemWith(workspace.waits, () -> {
            Runner runner =
                    runners.apply(new Variant(plan.name(), plan.commands().get()));
            Match match = Match.NOT_COMPARED;
            if (plan.kind() == Kind.SMALLER_RANGE) {
                runner.runFirst();
            } else {
                match = firstRun(runner);
            }
            boolean provesNothing = !repeats && (match.output() == Output.CLOSE || match.output() == Output.DIFFERENT);
            trials.add(new Trial(plan, new Series(runner), provesNothing ? new Match(Output.VARIES, "") : match));
            return null;
        });
        if (problem != null) {
            plans.leaveOut(plan.name(), problem);
        }
    }

    private Match firstRun(Runner runner) {
        sandbox.reset();
        runner.runFirst();
        return sandbox.match(parameter -> specimen.isUsedAs(parameter, Use.READ), tolerance);
    }

    private Explanation conclude(Measurement measurement, List<Experiment> experiments, Yardsticks yardsticks) {
        RegisterUse registers = registerUse();
        Explanation.Facts facts = new Explanation.Facts(
                specimen.tile.shape() + (specimen.tile.group() == null ? " in groups that the driver chooses" : ""),
                specimen.kernel.privateMemoryBytes(specimen.device),
                specimen.privateArrayBytes(),
                specimen.launch.localMemoryBytes(specimen.device),
                registers.registers(),
                registers.spilledBytes(),
                specimen.source().isPresent(),
                specimen.shows(KernelSource::usesAtomics),
                specimen.usesDoubles(),
                bytesInferred,
                yardsticks.peakGigabytesPerSecond());
        Judgement judgement = new Judgement(
                experiments,
                Clue.in(specimen, registers),
                new Judgement.Standing(
                        measurement.gigabytesPerSecond() / facts.peakGigabytesPerSecond(),
                        bytesInferred,
                        yardsticks.emptyLaunchNanos()
                                / measurement.medianNanos().value()));
        return new Explanation(
                measurement, judgement.conclusion(), judgement.causes(), facts, experiments, plans.leftOut);
    }

    private RegisterUse registerUse() {
        // The driver prints nothing for a program that it has in its own cache.
        String unique = "\nkernel void unique_" + UUID.randomUUID().toString().replace("-", "") + "(int unused) {}\n";
        try {
            return specimen.rewritten(text -> text + unique)
                    .filter(_ -> specimen.hasNvidiasCompiler())
                    .map(source ->
                            workspace.build(source.option("-cl-nv-verbose")).buildLog())
                    .map(log -> RegisterUse.in(log, specimen.kernel.name()))
                    .orElse(RegisterUse.UNKNOWN);
        } catch (ClException e) {
            return RegisterUse.UNKNOWN;
        }
    }
}
