package dev.clockwise.profiling.benchmark;

import dev.clockwise.Buffer;
import dev.clockwise.Device;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Parameter;
import dev.clockwise.Region;
import dev.clockwise.Source;
import dev.clockwise.profiling.internal.source.KernelSource;
import dev.clockwise.profiling.internal.source.KernelSource.Use;
import dev.clockwise.profiling.internal.source.UnreadableSourceException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The launch that is to be explained, with what its source and its arguments show. */
final class Specimen {
    private static final long CPU_STACK_BYTES = 1 << 20;
    private static final long ASSUMED_ARRAY_BYTES = 16 << 10;

    final Launch launch;
    final Kernel kernel;
    final Device device;
    final Tile tile;

    private final Map<Parameter, Object> arguments = new LinkedHashMap<>();
    private final Optional<String> text;
    private @Nullable KernelSource source;
    private String whyUnread = "only the driver can follow its includes";

    Specimen(Launch launch, Device device) {
        this.launch = launch;
        this.kernel = launch.kernel();
        this.device = device;
        this.tile = Tile.of(launch);
        this.text = kernel.program().sourceText();
        List<Object> values = launch.arguments();
        kernel.parameters().forEach(parameter -> arguments.put(parameter, values.get(arguments.size())));
        try {
            if (text.isPresent()) {
                source = KernelSource.read(text.get(), kernel.program().options(), kernel.name());
            }
        } catch (UnreadableSourceException e) {
            whyUnread = String.valueOf(e.getMessage());
        }
    }

    Optional<KernelSource> source() {
        return Optional.ofNullable(source);
    }

    /** Returns whether the source is known to show something. */
    boolean shows(Predicate<KernelSource> trait) {
        return source().filter(trait).isPresent();
    }

    /** Returns why something must not be varied. A source that cannot be read may depend on anything. */
    Optional<String> objection(Function<KernelSource, Optional<String>> dependence) {
        return source == null ? Optional.of("the source is in doubt: " + whyUnread) : dependence.apply(source);
    }

    boolean isUsedAs(String parameter, Use use) {
        return shows(known -> known.use(parameter) == use);
    }

    /** A new launch has groups only if the kernel requires them. */
    boolean requiresItsGroups() {
        return Tile.of(kernel.with(arguments.values().toArray()).over(1, 1, 1)).group() != null;
    }

    boolean usesDoubles() {
        boolean constantsAreDoubles = device.extensions().contains("cl_khr_fp64")
                && !kernel.program().options().contains("-cl-single-precision-constant");
        return shows(known -> known.declaresDoubles() || (constantsAreDoubles && known.hasDoubleConstants()));
    }

    boolean hasNvidiasCompiler() {
        return device.extensions().contains("cl_nv_compiler_options");
    }

    long privateArrayBytes() {
        return source().map(KernelSource::privateArrayBytes).orElse(0L);
    }

    /** Returns its program with a changed text, to be built without filling the cache. */
    Optional<Source> rewritten(UnaryOperator<String> change) {
        return rewritten(change, UnaryOperator.identity());
    }

    /** Also changes the macros that options define. */
    Optional<Source> rewritten(UnaryOperator<String> change, UnaryOperator<String> changeOfDefine) {
        String options = kernel.program().options().stream()
                .map(option -> option.startsWith("-D") ? changeOfDefine.apply(option) : option)
                .collect(Collectors.joining(" "));
        return text.map(change)
                .map(changed -> Source.of(changed).option(options).uncached());
    }

    /** Counts each buffer once, or twice if it is read and written, but no more of it than the work-items can reach. */
    long inferredBytes() {
        long sum = 0;
        for (Map.Entry<Parameter, Object> argument : arguments.entrySet()) {
            if (argument.getValue() instanceof Region<?> region) {
                Parameter parameter = argument.getKey();
                double reached = source().filter(_ -> parameter.type().equals(region.type() + "*"))
                        .flatMap(known -> known.elementsReached(parameter.name()))
                        .map(each -> (double) each * tile.size().volume())
                        .orElse(Double.POSITIVE_INFINITY);
                int passes = isUsedAs(parameter.name(), Use.READ_AND_WRITTEN) ? 2 : 1;
                sum += passes
                        * (long) Math.min((double) region.length(), reached)
                        * region.type().bytes();
            }
        }
        return sum;
    }

    /** Returns the most work-items that a group can safely have. PoCL may keep the private arrays of them all on one thread's stack. */
    long largestSafeGroup() {
        long bytes =
                privateArrayBytes() + (shows(KernelSource::hasPrivateArrayOfUnknownLength) ? ASSUMED_ARRAY_BYTES : 0);
        return device.type().isGpu() || bytes <= 0
                ? kernel.maxGroupSize()
                : Math.clamp(Long.highestOneBit(CPU_STACK_BYTES / bytes), 1, kernel.maxGroupSize());
    }

    boolean hasBufferOfDoubles() {
        return regions().anyMatch(region -> region.type().toString().matches("double\\d*"));
    }

    /** Returns the length of the shortest buffer that the kernel itself makes atomics on. */
    OptionalLong fewestCounters() {
        return arguments.entrySet().stream()
                .filter(argument -> argument.getValue() instanceof Buffer
                        && shows(known -> known.makesAtomicsOn(argument.getKey().name())))
                .mapToLong(argument -> ((Buffer<?>) argument.getValue()).length())
                .min();
    }

    long bufferBytes() {
        return regions().distinct().mapToLong(Region::bytes).sum();
    }

    private Stream<Region<?>> regions() {
        return arguments.values().stream().filter(Region.class::isInstance).map(argument -> (Region<?>) argument);
    }

    long longestBuffer() {
        return regions().mapToLong(Region::length).max().orElse(0);
    }

    Optional<String> farAccess() {
        Map<String, Long> scalars = new HashMap<>();
        Set<String> buffers = new HashSet<>();
        arguments.forEach((parameter, argument) -> {
            if (argument instanceof Buffer) {
                buffers.add(parameter.name());
            } else if (argument instanceof Number number) {
                scalars.put(parameter.name(), number.longValue());
            }
        });
        return source().flatMap(known ->
                known.farAccess(scalars, buffers, tile.shape(), device.type().isGpu()));
    }
}
