package dev.clockwise.internal.program;

import dev.clockwise.error.BuildException;
import dev.clockwise.internal.data.Scalar;
import dev.clockwise.internal.data.VectorLayout;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.trace.Extent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the compiler what typedefs and structs are, since drivers report only their names. It builds the user's source
 * again with one more kernel for each type, and reads the answer from that kernel's required group size, so that nothing
 * has to run.
 */
final class TypeProbe {
    private static final Logger LOG = LoggerFactory.getLogger(TypeProbe.class);
    private static final String PREFIX = "clockwise_probe_";
    // Each answer is two digits of this base in the first two dimensions, plus one because a size cannot be 0.
    // Some compilers refuse a group of more than 256.
    private static final int BASE = 16;
    private static final int SIZE_KERNELS = 3;

    private static final List<VectorLayout> BUILT_IN = Arrays.stream(Scalar.values())
            .flatMap(scalar -> VectorLayout.LANE_COUNTS.stream().map(lanes -> new VectorLayout(scalar, lanes)))
            .toList();
    private static final int SAMPLER = BUILT_IN.size() + 1;

    private final Driver driver;
    private final DeviceSpec device;
    private final Unit unit;
    private final Function<Unit, ProgramBuilder.Built> compiler;
    private final Map<String, Answer> answers = new HashMap<>();

    private final Map<String, List<String>> fields = new HashMap<>();

    private record Answer(int code, int bytes, Map<String, Integer> fields) {}

    TypeProbe(Driver driver, DeviceSpec device, Unit unit, Function<Unit, ProgramBuilder.Built> compiler) {
        this.driver = driver;
        this.device = device;
        this.unit = unit;
        this.compiler = compiler;
    }

    /** Returns the signatures with all that the compiler would tell. The other types stay unknown, and unchecked. */
    Map<String, List<Param>> resolve(Map<String, List<Param>> kernels) {
        List<String> types = kernels.values().stream()
                .flatMap(List::stream)
                .flatMap(param -> Stream.ofNullable(param.unresolved()))
                .distinct()
                .toList();
        if (!types.isEmpty()) {
            fields.putAll(StructFields.in(unit.text()));
            if (!ask(types) && ask(List.of("int"))) {
                askInHalves(types);
            }
        }
        Map<String, List<Param>> resolved = new LinkedHashMap<>();
        kernels.forEach((name, params) ->
                resolved.put(name, params.stream().map(this::resolved).toList()));
        return resolved;
    }

    /** One incomplete type fails a whole build, and should not take the others with it. */
    private void askInHalves(List<String> refused) {
        if (refused.size() == 1 && fields.remove(refused.get(0)) != null) {
            // A field may have been guessed wrongly.
            ask(refused);
        }
        int middle = refused.size() / 2;
        for (List<String> half : middle == 0
                ? List.<List<String>>of()
                : List.of(refused.subList(0, middle), refused.subList(middle, refused.size()))) {
            if (!ask(half)) {
                askInHalves(half);
            }
        }
    }

    private Param resolved(Param param) {
        Answer answer = answers.get(param.unresolved());
        if (answer == null) {
            return param;
        }
        if (answer.code == SAMPLER) {
            return new Param(param.name(), param.type(), Param.Kind.SAMPLER, null, 0, Map.of());
        }
        VectorLayout element = answer.code == 0 ? null : BUILT_IN.get(answer.code - 1);
        return new Param(param.name(), param.type(), param.kind(), element, answer.bytes, answer.fields);
    }

    private boolean ask(List<String> types) {
        StringBuilder text = new StringBuilder(unit.text());
        // A source may switch its precision with a macro named float.
        BUILT_IN.forEach(type -> text.append("#undef ").append(type).append('\n'));
        for (int i = 0; i < types.size(); i++) {
            appendQuestions(text, PREFIX + i, types.get(i));
        }
        ProgramBuilder.Built probe;
        try {
            probe = compiler.apply(new Unit(unit.name(), text.toString(), unit.options(), false));
        } catch (BuildException e) {
            LOG.debug("The compiler would not describe {}", types, e);
            return false;
        }
        try {
            for (int i = 0; i < types.size(); i++) {
                String name = PREFIX + i;
                Map<String, Integer> offsets = new LinkedHashMap<>();
                fields.getOrDefault(types.get(i), List.of())
                        .forEach(field -> offsets.put(field, readNumber(probe, name + "_at_" + field)));
                answers.put(types.get(i), new Answer(read(probe, name + "_0"), readNumber(probe, name), offsets));
            }
        } finally {
            driver.release(probe.handle());
        }
        return true;
    }

    private void appendQuestions(StringBuilder text, String name, String type) {
        String same = "__builtin_types_compatible_p(" + type + ", ";
        StringBuilder code = new StringBuilder(same + "sampler_t) ? " + SAMPLER + " : ");
        code.append(same)
                .append("signed char) ? ")
                .append(BUILT_IN.indexOf(new VectorLayout(Scalar.CHAR, 1)) + 1)
                .append(" : ");
        for (int i = 0; i < BUILT_IN.size(); i++) {
            if (exists(BUILT_IN.get(i))) {
                code.append(same)
                        .append(BUILT_IN.get(i))
                        .append(") ? ")
                        .append(i + 1)
                        .append(" : ");
            }
        }
        // Through void, which some compilers give a size, a pointer takes any buffer.
        String size = "(" + same + "void) ? 0 : sizeof(" + type + "))";
        text.append("\n#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n");
        appendKernel(text, name + "_0", code + "0");
        appendNumber(text, name, size);
        for (String field : fields.getOrDefault(type, List.of())) {
            appendNumber(text, name + "_at_" + field, "__builtin_offsetof(" + type + ", " + field + ")");
        }
    }

    private static void appendNumber(StringBuilder text, String name, String number) {
        for (int part = 1; part <= SIZE_KERNELS; part++) {
            appendKernel(text, name + "_" + part, number + (" / " + BASE * BASE).repeat(part - 1));
        }
    }

    private int readNumber(ProgramBuilder.Built probe, String name) {
        int number = 0;
        for (int part = SIZE_KERNELS; part > 0; part--) {
            number = number * BASE * BASE + read(probe, name + "_" + part);
        }
        return number;
    }

    private boolean exists(VectorLayout type) {
        return switch (type.scalar()) {
            case HALF -> type.lanes() == 1 || device.extensions().contains("cl_khr_fp16");
            case DOUBLE -> device.extensions().contains("cl_khr_fp64");
            default -> true;
        };
    }

    private static void appendKernel(StringBuilder text, String name, String answer) {
        text.append(String.format(
                Locale.ROOT,
                "__kernel __attribute__((reqd_work_group_size((%2$s) %% %3$d + 1, (%2$s) / %3$d %% %3$d + 1, 1))) void %1$s(int unused) {}\n",
                name,
                answer,
                BASE));
    }

    private int read(ProgramBuilder.Built probe, String kernelName) {
        Handle.Kernel kernel = driver.kernels().create(probe.handle(), kernelName);
        try {
            Extent group = driver.kernels().limits(kernel, device).requiredGroup();
            return group == null ? 0 : (int) (group.x() - 1 + (group.y() - 1) * BASE);
        } finally {
            driver.release(kernel);
        }
    }
}
