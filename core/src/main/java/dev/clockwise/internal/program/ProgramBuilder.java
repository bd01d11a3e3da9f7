package dev.clockwise.internal.program;

import dev.clockwise.error.BuildException;
import dev.clockwise.error.ClException;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.util.Failures;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds programs for one context, from the cache where it can. */
public final class ProgramBuilder {
    private static final Logger LOG = LoggerFactory.getLogger(ProgramBuilder.class);

    private final Driver driver;
    private final Handle.Context context;
    private final List<DeviceSpec> devices;
    private final @Nullable ProgramCache cache;

    /** A program, whose handle the caller now owns, with its kernels by name and the compiler's warnings. */
    public record Built(Handle.Program handle, Map<String, List<Param>> kernels, String log) {}

    public ProgramBuilder(
            Driver driver, Handle.Context context, List<DeviceSpec> devices, @Nullable ProgramCache cache) {
        this.driver = driver;
        this.context = context;
        this.devices = devices;
        this.cache = devices.size() == 1 && devices.get(0).quirks().faithfulBinaries() ? cache : null;
    }

    public Built build(Draft draft) {
        Built built = cache != null && draft.written().cacheable()
                ? throughCache(cache, draft)
                : fromSource(draft.expanded());
        if (built.log.toLowerCase(Locale.ROOT).contains("warning")) {
            LOG.warn("Warnings for {}:\n{}", draft.name(), built.log);
        }
        return built;
    }

    private Built throughCache(ProgramCache store, Draft draft) {
        Built cached = load(store, draft);
        if (cached != null) {
            return cached;
        }
        Unit unit = draft.expanded();
        Built built = fromSource(unit);
        return unit.cacheable() ? save(store, draft, built) : built;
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

    private Built save(ProgramCache store, Draft draft, Built built) {
        try {
            byte[] binary = store.isWritable() ? driver.programs().binary(built.handle) : new byte[0];
            if (binary.length > 0) {
                store.store(
                        key(draft),
                        new CacheEntry(draft.includes.lookups(), built.kernels, built.log, binary).toBytes());
            }
        } catch (ClException e) {
            LOG.debug("The driver gave no binary for {}", draft.name(), e);
        }
        return built;
    }

    private Built fromEntry(Unit unit, CacheEntry entry) {
        Handle.Program program = driver.programs().fromBinary(context, devices.get(0), entry.binary);
        try {
            build(program, unit);
        } catch (ClException e) {
            driver.release(program);
            throw e;
        }
        return new Built(program, entry.kernels, entry.log);
    }

    private Built fromSource(Unit unit) {
        Built built = compile(unit);
        TypeProbe probe = new TypeProbe(driver, devices.get(0), unit, this::compile);
        return Failures.orUndo(
                () -> new Built(built.handle, probe.resolve(built.kernels), built.log),
                () -> driver.release(built.handle));
    }

    private Built compile(Unit unit) {
        try {
            return compile(unit, this::signatures);
        } catch (BuildException e) {
            Unit padded = ParameterlessKernels.padded(unit, e);
            Built described = compile(padded, this::signatures);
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
                    build(program, unit);
                    return new Built(program, signatures.apply(program), log(program, unit));
                },
                () -> driver.release(program));
    }

    private void build(Handle.Program program, Unit unit) {
        int code = driver.programs().build(program, unit.options());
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

    private Map<String, List<Param>> signatures(Handle.Program program) {
        Map<String, List<Param>> kernels = new TreeMap<>();
        for (String name : driver.programs().kernelNames(program)) {
            Handle.Kernel kernel = driver.kernels().create(program, name);
            try {
                kernels.put(
                        name,
                        driver.kernels().parameters(kernel).stream()
                                .map(Param::of)
                                .toList());
            } finally {
                driver.release(kernel);
            }
        }
        return kernels;
    }
}
