package dev.clockwise.profiling.internal.source;

import dev.clockwise.trace.LaunchShape;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What the source shows of one kernel, with its macros, functions and headers. Where it says that the kernel may depend on something it
 * errs towards yes, and gives the reason as a clause such as "it uses barrier".
 */
public final class KernelSource {
    private static final String SIGNALS = "work-items may wait for each other with ";
    private static final Pattern CONSTANT = Pattern.compile("(?:__)?const(?:ant)?");

    /** What a kernel does with the memory of a parameter. */
    public enum Use {
        READ,
        WRITTEN,
        READ_AND_WRITTEN,
        UNKNOWN
    }

    private final Reach reach;
    private final Tokens all;
    private final Tokens body;
    private final PrivateArrays privateArrays;

    private KernelSource(Reach reach) {
        this.reach = reach;
        this.all = reach.tokens();
        this.body = reach.kernel().body();
        this.privateArrays = new PrivateArrays(reach);
    }

    /** Reads a text that has its includes in place and no comments. */
    public static KernelSource read(String text, List<String> options, String kernel) throws UnreadableSourceException {
        return new KernelSource(Reach.of(Preprocessor.run(text, options), kernel));
    }

    public Optional<String> dependenceOnGroups() {
        return useOfGroups().or(this::waiting);
    }

    /** Returns how it can tell the size of its groups. */
    public Optional<String> useOfGroups() {
        return all.find(Words.GROUP).map(word -> "it uses " + word + (word.endsWith("local") ? " memory" : ""));
    }

    /** Returns why a work-item may act otherwise if only a part of the range is launched. */
    public Optional<String> dependenceOnRange() {
        return all.find(Words.RANGE).map(word -> "it uses " + word).or(this::waiting);
    }

    private Optional<String> waiting() {
        if (!usesAtomics()) {
            return all.find(Pattern.compile("volatile|" + Words.SIGNAL)).map(word -> SIGNALS + word);
        }
        boolean polls =
                all.places(Words.LOOP).anyMatch(loop -> all.inside(loop + 1).has(Words.ATOMIC) || !isCounting(loop));
        return all.find(Words.SIGNAL)
                .or(() -> polls ? Optional.of("atomics and a loop") : Optional.empty())
                .map(word -> SIGNALS + word);
    }

    private boolean isCounting(int loop) {
        return all.is(loop, "for")
                && all.loopCondition(loop).is(1, "<", "<=", ">", ">=")
                && all.inside(loop + 1).split(";").getLast().has(Tokens.ASSIGNMENT);
    }

    public Optional<String> dependenceOnRounding() {
        return Rounding.decides(reach).map(what -> "rounding may decide " + what);
    }

    /** Returns why floats in place of its doubles may lay data out differently. */
    public Optional<String> dependenceOnDoubleSize() {
        boolean hasRecords = all.words().contains("struct") || all.words().contains("union");
        return all.find(Pattern.compile("sizeof|as_(?:double|u?long)\\d*"))
                .or(() -> hasRecords ? Optional.of("a struct or union") : Optional.empty())
                .filter(_ -> declaresDoubles())
                .map(word -> "it uses " + word + ", and so may count on the size of a double");
    }

    /** Returns a variable that keeps its value from one launch to the next. */
    public Optional<String> programVariable() {
        return reach.declarations().stream()
                .map(declaration -> declaration.split("=").getFirst().outermost())
                .filter(head -> !head.has(CONSTANT)
                        && !head.words().contains("typedef")
                        && !head.is(head.size() - 1, "(", "{")
                        && !(head.size() == 2 && head.is(0, "struct", "union")))
                .map(Routine::nameIn)
                .findFirst()
                .or(() -> reach.routines().stream()
                        .map(Routine::body)
                        .flatMap(code -> code.uses("static").mapToObj(place -> code.expressionFrom(place)))
                        .filter(declaration -> !declaration.has(CONSTANT))
                        .map(Routine::nameIn)
                        .findFirst());
    }

    public boolean usesAtomics() {
        return all.has(Words.ATOMIC);
    }

    public boolean makesAtomicsOn(String parameter) {
        return hasAtomicOn(body, parameter);
    }

    private boolean hasAtomicOn(Tokens code, String parameter) {
        List<String> helpers = reach.routines().stream()
                .filter(routine -> routine.body().has(Words.ATOMIC))
                .map(Routine::name)
                .toList();
        return code.places()
                .filter(call -> code.is(call, Words.ATOMIC) || helpers.contains(code.at(call)))
                .anyMatch(call -> code.expressionFrom(call + 2).words().contains(parameter));
    }

    /** Returns whether its work-items meet in their groups, and make no atomic on a buffer before that. */
    public boolean combinesInGroups() {
        Tokens before = body.slice(0, body.places(Words.COOPERATION).min().orElse(0));
        return all.has(Words.COOPERATION)
                && reach.kernel().parameters().stream()
                        .filter(parameter -> !parameter.has(Words.GROUP))
                        .noneMatch(parameter -> hasAtomicOn(before, Routine.nameIn(parameter)));
    }

    /** Returns whether it loops first, and makes each atomic at most once in a work-item. */
    public boolean combinesInLoop() {
        return body.has(Words.LOOP)
                && body.places(Words.ATOMIC).count() == all.places(Words.ATOMIC).count()
                && body.places(Words.ATOMIC).noneMatch(body::isInLoop);
    }

    public boolean usesFloatingPoint() {
        return all.has(Words.FLOATING);
    }

    public boolean declaresDoubles() {
        return all.has(Words.DOUBLE_TYPE);
    }

    /** Returns whether it has a constant such as 0.5, which is a double and makes one of what it meets. */
    public boolean hasDoubleConstants() {
        return all.has(Words.DOUBLE_CONSTANT);
    }

    /** Returns whether it has loops or costly functions, and reaches no array or image in a loop. */
    public boolean mostlyComputes() {
        List<Tokens> loops = all.places(Words.LOOP)
                .mapToObj(loop -> all.slice(loop, all.endOfStatement(loop)))
                .toList();
        return (!loops.isEmpty() || all.has(Words.COSTLY_FUNCTION))
                && loops.stream().noneMatch(loop -> loop.has(Words.ACCESS))
                && reach.routines().stream()
                        .skip(1)
                        .noneMatch(helper -> helper.body().has(Words.ACCESS));
    }

    public Use use(String parameter) {
        int[] places = body.uses(parameter).toArray();
        if (reach.routines().stream()
                                .filter(routine ->
                                        routine.name().equals(reach.kernel().name()))
                                .count()
                        > 1
                || !IntStream.of(places).allMatch(this::isPlainElement)) {
            return Use.UNKNOWN;
        }
        int stores = 0;
        int changes = 0;
        for (int place : places) {
            int end = body.skip(place + 1);
            while (body.is(end, ".", "[")) {
                end = body.is(end, ".") ? end + 2 : body.skip(end);
            }
            stores += body.is(end, "=") ? 1 : 0;
            changes += body.is(end, Tokens.ASSIGNMENT) || body.is(place - 1, "++", "--") ? 1 : 0;
        }
        return changes == 0 ? Use.READ : stores == places.length ? Use.WRITTEN : Use.READ_AND_WRITTEN;
    }

    /** An element in brackets of its own may be assigned to, or have its address taken, from outside them. */
    private boolean isPlainElement(int place) {
        boolean isBracketed = body.is(place - 1, "(") && !body.is(place - 2, Tokens.NAME);
        int after = isBracketed ? body.skip(place - 1) : place;
        return body.is(place + 1, "[")
                && !body.is(place - 1, "&")
                && !(isBracketed
                        && (body.is(after, Tokens.ASSIGNMENT)
                                || body.is(after, ".", "[")
                                || body.is(place - 2, "&", "++", "--")));
    }

    /** Returns the most elements of a parameter that one work-item reaches, if that can be counted. */
    public Optional<Long> elementsReached(String parameter) {
        return use(parameter) == Use.UNKNOWN || body.uses(parameter).anyMatch(body::isInLoop)
                ? Optional.empty()
                : Optional.of(body.uses(parameter).count());
    }

    /** Returns the size of the private arrays whose lengths could be worked out. */
    public long privateArrayBytes() {
        return privateArrays.bytes();
    }

    public boolean hasPrivateArrayOfUnknownLength() {
        return privateArrays.hasUnknownLength();
    }

    /** Describes an access to one of the buffers that goes against the order in which the device likes to read. */
    public Optional<String> farAccess(
            Map<String, Long> scalars, Set<String> buffers, LaunchShape shape, boolean isGpu) {
        return new Strides(body, scalars, buffers, shape).farAccess(isGpu);
    }
}
