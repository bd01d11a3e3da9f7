package dev.clockwise.profiling.benchmark;

import dev.clockwise.Command;
import dev.clockwise.Invocation;
import dev.clockwise.Program;
import dev.clockwise.Source;
import dev.clockwise.profiling.benchmark.Experiment.Kind;
import dev.clockwise.profiling.internal.source.KernelSource;
import dev.clockwise.profiling.internal.source.Rewrites;
import dev.clockwise.trace.Extent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Decides which experiments a kernel allows, and says why the others are left out. */
final class Plans {
    private static final String RELAXED = "-cl-fast-relaxed-math";

    /** An experiment whose commands have yet to be built. */
    record Plan(Kind kind, String name, String change, Supplier<List<Command>> commands) {}

    final List<Plan> allowed = new ArrayList<>();
    final List<Ranking.Disqualified> leftOut = new ArrayList<>();

    private final Specimen specimen;
    private final Tile tile;
    private final Workspace workspace;
    private final Object[] arguments;

    Plans(Specimen specimen, Workspace workspace, List<Object> arguments, Mode mode) {
        this.specimen = specimen;
        this.tile = specimen.tile;
        this.workspace = workspace;
        this.arguments = arguments.toArray();
        otherGroups();
        otherBuilds();
        smallerRange();
        add(
                reasonIf(mode == Mode.COLD_CACHE, "all runs have one"),
                new Plan(Kind.COLD_CACHE, "a cold cache", "", () -> launches(List.of(tile))));
    }

    private void add(Optional<String> objection, Plan plan) {
        objection.ifPresentOrElse(reason -> leaveOut(plan.name, reason), () -> allowed.add(plan));
    }

    private static Optional<String> reasonIf(boolean holds, String reason) {
        return holds ? Optional.of(reason) : Optional.empty();
    }

    void leaveOut(String name, String reason) {
        leftOut.add(new Ranking.Disqualified(name, reason));
    }

    List<Command> launches(List<Tile> tiles) {
        Invocation call = specimen.kernel.with(arguments);
        return tiles.stream().<Command>map(part -> part.launch(call)).toList();
    }

    private void otherGroups() {
        Optional<String> objection = specimen.requiresItsGroups()
                ? Optional.of("the kernel requires its group size")
                : specimen.objection(KernelSource::dependenceOnGroups);
        if (objection.isPresent()) {
            leaveOut("other groups", objection.get());
            return;
        }
        long largest = specimen.largestSafeGroup();
        Optional<String> uncut = specimen.objection(KernelSource::dependenceOnRange);
        Regroupings groups = new Regroupings(tile, largest, uncut.isEmpty());
        groups.all().forEach((group, kind) -> allowed.add(regrouped(group, kind)));
        if (uncut.isPresent() && !groups.all().equals(new Regroupings(tile, largest, true).all())) {
            leaveOut("groups that do not divide the range", uncut.get());
        }
    }

    private Plan regrouped(Extent group, Kind kind) {
        List<Tile> tiles = tile.inGroupsOf(group);
        String size = group.toString(tile.dimensions());
        String call = "inGroupsOf(" + size.replace(" x ", ", ") + ")";
        return tiles.size() == 1
                ? new Plan(kind, "groups of " + size, "launch it with " + call, () -> launches(tiles))
                : new Plan(
                        kind,
                        "groups of " + size + ", then the rest",
                        "launch it with " + call + ".roundedUp(), and skip the extra work-items in the kernel",
                        () -> launches(tiles));
    }

    private void otherBuilds() {
        Optional<String> rounding =
                specimen.objection(KernelSource::dependenceOnRounding).or(this::unfixedGroups);
        if (!specimen.shows(source -> !source.usesFloatingPoint())) {
            add(
                    reasonIf(specimen.kernel.program().options().contains(RELAXED), "it is built so already")
                            .or(() -> rounding),
                    new Plan(
                            Kind.RELAXED_ARITHMETIC,
                            "relaxed arithmetic",
                            "build it with " + RELAXED,
                            () -> built(specimen.rewritten(text -> text).map(source -> source.option(RELAXED)))));
        }
        if (specimen.usesDoubles()) {
            add(
                    reasonIf(specimen.hasBufferOfDoubles(), "its buffers hold doubles")
                            .or(() -> rounding)
                            .or(() -> specimen.objection(KernelSource::dependenceOnDoubleSize)),
                    new Plan(
                            Kind.FLOATS_FOR_DOUBLES,
                            "floats for doubles",
                            "write float for double, and 0.5f for 0.5",
                            () -> built(specimen.rewritten(Rewrites::withFloats, Rewrites::withFloats))));
        }
        if (specimen.shows(KernelSource::usesAtomics)) {
            add(
                    unfixedGroups(),
                    new Plan(
                            Kind.DOUBLED_ATOMICS,
                            "each global atomic twice",
                            "",
                            () -> built(specimen.rewritten(Rewrites::withAtomicsDoubled))));
        }
    }

    private List<Command> built(Optional<Source> source) {
        // The user has seen its warnings already.
        Program program = workspace.build(source.orElseThrow().option("-w"));
        return List.of(tile.launch(program.kernel(specimen.kernel.name()).with(arguments)));
    }

    /** For another build or range the driver may choose other groups. */
    private Optional<String> unfixedGroups() {
        return specimen.objection(KernelSource::useOfGroups)
                .filter(_ -> tile.group() == null)
                .map(reason -> "the driver chooses the groups, and " + reason);
    }

    private void smallerRange() {
        Optional<Tile> quarter = tile.quarter();
        add(
                specimen.objection(KernelSource::dependenceOnRange)
                        .or(this::unfixedGroups)
                        .or(() -> reasonIf(
                                tile.group() == null && specimen.largestSafeGroup() < specimen.kernel.maxGroupSize(),
                                "the driver might choose groups that are too large for its private arrays"))
                        .or(() -> reasonIf(quarter.isEmpty(), "it has too few groups to cut")),
                new Plan(
                        Kind.SMALLER_RANGE,
                        "a quarter of the range",
                        "",
                        () -> launches(List.of(quarter.orElseThrow()))));
    }
}
