package dev.clockwise.internal.program;

import dev.clockwise.error.BuildException;
import dev.clockwise.error.ClException;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.driver.Quirks;
import dev.clockwise.internal.signal.SignalGuard;
import dev.clockwise.internal.util.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds programs for one context, from the cache where it can. */
public final class ProgramBuilder {
    private static final Logger LOG = LoggerFactory.getLogger(ProgramBuilder.class);
    // Too small to hold a deep expression, and loaded in little more time than it takes to start a thread.
    private static final int SMALL_BINARY_BYTES = 64 << 10;

    private final Driver driver;
    private final Handle.Context context;
    private final List<DeviceSpec> devices;
    private final Quirks quirks;
    private final @Nullable ProgramCache cache;

    /** A program, whose handle the caller now owns, with its kernels by name and the compiler's warnings. */
    public record Built(Handle.Program handle, Map<String, List<Param>> kernels, String log) {}

    public ProgramBuilder(
            Driver driver, Handle.Context context, List<DeviceSpec> devices, @Nullable ProgramCache cache) {
        this.driver = driver;
        this.context = context;
        this.devices = devices;
        this.quirks = devices.getFirst().quirks();
        this.cache = devices.size() == 1 && quirks.faithfulBinaries() ? cache : null;
    }

    public Built build(Draft draft) {
        Built cached = cache != null && draft.written().cacheable() ? load(cache, draft) : null;
        Built built = cached != null ? cached : fromFiles(draft);
        if (built.log.toLowerCase(Locale.ROOT).contains("warning")) {
            LOG.warn("Warnings for {}:\n{}", draft.name(), built.log);
        }
        return built;
    }

    private Built fromFiles(Draft draft) {
        Inliner inliner = new Inliner(draft.recipe, draft.includes);
        Unit inlined = inliner.run();
        try {
            if (inliner.isExact()) {
                Built built = fromSource(inlined);
                return cache != null && inlined.cacheable() ? save(cache, draft, built) : built;
            }
        } catch (BuildException e) {
            if (!e.log().contains(Inliner.LEFT_OUT)) {
                throw e;
            }
        }
        try (DriverIncludes files = new DriverIncludes()) {
            return fromSource(files.unit(draft.recipe, draft.includes, inlined));
        } catch (IOException e) {
            throw new UncheckedIOException("Could not copy " + draft.name() + " to where the driver can read it", e);
        }
    }

    private @Nullable Built load(ProgramCache store, Draft draft) {
        ByteBuffer stored = store.load(key(draft));
        CacheEntry entry = stored == null ? null : CacheEntry.of(stored);
        try {
            return entry != null && draft.includes.areStill(entry.lookups) ? fromEntry(draft.written(), entry) : null;
        } catch (ClException e) {
            LOG.debug("The driver refused the cached binary of {}", draft.name(), e);
            return null;
        }
    }

    private CacheKey key(Draft draft) {
        return new CacheKey(draft.written(), devices.get(0).identity());
    }

    /** Stores a program, and returns it or the one that replaces it. */
    private Built save(ProgramCache store, Draft draft, Built built) {
        CacheEntry entry;
        boolean spoiled;
        try {
            spoiled = driver.programs().isSpoiledByReadingBinary(built.handle, devices.getFirst());
            byte[] binary = store.isWritable() ? driver.programs().binary(built.handle) : new byte[0];
            entry = new CacheEntry(draft.includes.lookups(), built.kernels, built.log, binary);
        } catch (ClException e) {
            LOG.debug("The driver gave no binary for {}", draft.name(), e);
            return built;
        }
        if (entry.binary.length == 0) {
            return built;
        }
        store.store(key(draft), entry.toBytes());
        if (!spoiled) {
            return built;
        }
        driver.release(built.handle);
        return fromEntry(draft.written(), entry);
    }

    private Built fromEntry(Unit unit, CacheEntry entry) {
        Handle.Program program = driver.programs().fromBinary(context, devices.get(0), entry.binary);
        try {
            build(program, unit, entry.binary.length > SMALL_BINARY_BYTES);
        } catch (ClException e) {
            driver.release(program);
            throw e;
        }
        return new Built(program, entry.kernels, entry.log);
    }

    private Built fromSource(Unit unit) {
        TypeProbe probe = new TypeProbe(unit, devices.getFirst(), this::compile);
        Built built = Objects.requireNonNullElseGet(probe.ask(), () -> compile(unit));
        return Failures.orUndo(
                () -> {
                    // The signatures may have types that were not foreseen.
                    probe.resolved(built.kernels);
                    Built second = probe.ask();
                    if (second != null) {
                        driver.release(second.handle);
                    }
                    return new Built(built.handle, probe.resolved(built.kernels), BuildLog.withoutProbe(built.log));
                },
                () -> driver.release(built.handle));
    }

    private Built compile(Unit unit) {
        try {
            return compile(unit, program -> signatures(program, unit));
        } catch (BuildException e) {
            Unit padded = ParameterlessKernels.padded(unit, e);
            Built described = compile(padded, program -> signatures(program, padded));
            driver.release(described.handle);
            return compile(
                    ParameterlessKernels.undescribed(unit),
                    program -> ParameterlessKernels.unpadded(described.kernels));
        }
    }

    private Built compile(Unit unit, Function<Handle.Program, Map<String, List<Param>>> signatures) {
        Handle.Program program = driver.programs().fromSource(context, unit.text());
        return Failures.orUndo(
                () -> {
                    build(program, unit, true);
                    return new Built(program, signatures.apply(program), log(program, unit));
                },
                () -> driver.release(program));
    }

    private void build(Handle.Program program, Unit unit, boolean mayRecurse) {
        String passed = quirks.splitsOptionsAtQuotes() ? Recipe.quotedAsWholeWords(unit.options()) : unit.options();
        Supplier<Integer> build = () -> driver.programs().build(program, passed, mayRecurse && !quirks.remote());
        int code = quirks.takesSignalsToCompile() ? SignalGuard.run(build) : build.get();
        if (code != 0) {
            String options = unit.options().replace(Recipe.ARGUMENT_INFO, "").strip();
            throw new BuildException(
                    code,
                    "Could not build " + unit.name() + (options.isEmpty() ? "" : " with " + options) + ":",
                    log(program, unit));
        }
    }

    private String log(Handle.Program program, Unit unit) {
        return BuildLog.inUsersTerms(driver.programs().log(program, devices), unit);
    }

    private Map<String, List<Param>> signatures(Handle.Program program, Unit unit) {
        Map<String, List<Param>> kernels = new TreeMap<>();
        for (String name : driver.programs().kernelNames(program)) {
            Handle.Kernel kernel = driver.kernels().create(program, name, quirks);
            try {
                kernels.put(
                        name,
                        driver.kernels().parameters(kernel).stream()
                                .map(declared -> Param.of(declared, unit.inlined()))
                                .toList());
            } finally {
                driver.release(kernel);
            }
        }
        return kernels;
    }
}
