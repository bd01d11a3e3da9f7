package dev.clockwise.internal.program;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.data.Scalar;
import dev.clockwise.internal.data.VectorLayout;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.program.ProgramBuilder.Built;
import dev.clockwise.internal.program.StructFields.Proposal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the compiler what typedefs and structs are, since drivers report only their names. The questions follow the user's source,
 * and end in an empty kernel whose parameters point to arrays as long as the answers. The driver reports those types, so nothing
 * has to run.
 */
final class TypeProbe {
    static final String NAME = "clockwise_probe";

    private static final Logger LOG = LoggerFactory.getLogger(TypeProbe.class);
    // Three pointers each, within the 1,024 bytes of arguments that every device allows.
    private static final int QUESTIONS_PER_KERNEL = 40;
    private static final Pattern REFUSED_LINE = Pattern.compile(NAME + ":(\\d{1,9}):");
    private static final Pattern LENGTH = Pattern.compile("\\[(\\d{1,9})]");

    private final Unit unit;
    private final DeviceSpec device;
    private final Function<Unit, Built> compiler;
    private final StructFields proposals;
    // A question is a line of C, in which @ stands for a name of its own.
    private final Set<String> open = new LinkedHashSet<>();
    private final Set<String> refused = new HashSet<>();
    private final Map<String, Answer> answers = new HashMap<>();

    /** The type is the name of a built-in one, or empty. */
    private record Answer(String type, int offset, int bytes) {}

    /** Starts with the questions that the signatures are likely to raise, so that one compile makes the program and answers them. */
    TypeProbe(Unit unit, DeviceSpec device, Function<Unit, Built> compiler) {
        this.unit = unit;
        this.device = device;
        this.compiler = compiler;
        this.proposals = new StructFields(unit.inlined());
        proposals.parameterTypes().forEach(type -> resolved(new Param("", type, Param.Kind.VALUE, null, 0, List.of())));
    }

    /** Returns the user's kernels with all that is known of their types, and notes what is not. */
    Map<String, List<Param>> resolved(Map<String, List<Param>> kernels) {
        Map<String, List<Param>> resolved = new TreeMap<>(kernels);
        resolved.keySet().removeIf(name -> name.startsWith(NAME));
        resolved.replaceAll((_, params) -> params.stream().map(this::resolved).toList());
        return resolved;
    }

    private Param resolved(Param param) {
        String type = param.unresolved();
        if (type == null) {
            return param;
        }
        Answer answer = answer(type, 0, "0");
        List<Param.Field> fields = fields(type, "", proposals.of(type));
        // Through void, which some compilers give a size, a pointer takes any buffer.
        if (answer == null || answer.type.equals("void")) {
            return param;
        }
        return answer.type.equals("sampler_t")
                ? new Param(param.name(), param.type(), Param.Kind.SAMPLER, null, 0, List.of())
                : new Param(
                        param.name(),
                        param.type(),
                        param.kind(),
                        VectorLayout.named(answer.type),
                        answer.bytes,
                        fields);
    }

    private List<Param.Field> fields(String type, String parent, List<Proposal> proposed) {
        List<Param.Field> fields = new ArrayList<>();
        for (Proposal field : proposed) {
            String path = parent + field.name();
            Answer answer = answer(
                    "((" + type + "*)0)->" + path,
                    field.dimensions(),
                    "__builtin_offsetof(" + type + ", " + path + ")");
            List<Param.Field> inner = fields(type, path + "[0]".repeat(field.dimensions()) + ".", field.fields());
            if (answer != null) {
                fields.add(new Param.Field(
                        field.name(), answer.offset, answer.bytes, VectorLayout.named(answer.type), inner));
            }
        }
        return fields;
    }

    private @Nullable Answer answer(String subject, int dimensions, String offset) {
        String element = dimensions == 0 ? "@" : "__typeof__((*(@*)0)" + "[0]".repeat(dimensions) + ")";
        String question = "typedef __typeof__(" + subject + ") @; typedef " + element + " @_element; enum { @_0 = "
                + NAME + "_type(@_element), @_1 = " + offset + ", @_2 = sizeof(@) };";
        if (!answers.containsKey(question) && !refused.contains(question)) {
            open.add(question);
        }
        return answers.get(question);
    }

    /** Builds the source with the open questions, less those that the compiler refuses. Returns null if none is left. */
    @Nullable
    Built ask() {
        while (!open.isEmpty()) {
            List<String> questions = List.copyOf(open);
            List<String> types = builtInTypes();
            try {
                Built built = compiler.apply(unit.plus(text(questions, types)));
                read(built.kernels(), questions, types);
                refused.addAll(questions);
                open.clear();
                return built;
            } catch (ClException e) {
                LOG.debug("The compiler refused questions about the types of {}", unit.name(), e);
                List<String> blamed = REFUSED_LINE
                        .matcher(String.valueOf(e.getMessage()))
                        .results()
                        .map(line -> Integer.parseInt(line.group(1)) - 1)
                        .filter(line -> line < questions.size())
                        .map(questions::get)
                        .toList();
                refused.addAll(blamed.isEmpty() ? questions : blamed);
                open.removeAll(refused);
            }
        }
        return null;
    }

    private List<String> builtInTypes() {
        List<String> types = new ArrayList<>(List.of("", "void", "sampler_t", "signed char"));
        for (Scalar scalar : Scalar.values()) {
            for (int lanes : VectorLayout.LANE_COUNTS) {
                if (switch (scalar) {
                    case HALF -> lanes == 1 || device.extensions().contains("cl_khr_fp16");
                    case DOUBLE -> device.extensions().contains("cl_khr_fp64");
                    default -> true;
                }) {
                    types.add(new VectorLayout(scalar, lanes).toString());
                }
            }
        }
        return types;
    }

    private static String text(List<String> questions, List<String> types) {
        StringBuilder text = new StringBuilder("""
                #pragma clang diagnostic ignored "-Weverything"
                #ifdef cl_khr_fp16
                #pragma OPENCL EXTENSION cl_khr_fp16 : enable
                #endif
                """);
        StringBuilder index = new StringBuilder("#define " + NAME + "_type(T) (");
        for (int i = 1; i < types.size(); i++) {
            // A source may switch its precision with a macro named float.
            text.append("#undef " + types.get(i).replace("signed ", "") + "\n");
            index.append("__builtin_types_compatible_p(T, " + types.get(i) + ") ? " + i + " : ");
        }
        text.append(index).append("0)\n").append(Lines.mark(NAME, 1)).append('\n');
        for (int i = 0; i < questions.size(); i++) {
            text.append(questions.get(i).replace("@", NAME + i)).append('\n');
        }
        for (int first = 0; first < questions.size(); first += QUESTIONS_PER_KERNEL) {
            List<String> parameters = new ArrayList<>();
            for (int i = 3 * first; i < 3 * Math.min(questions.size(), first + QUESTIONS_PER_KERNEL); i++) {
                parameters.add("__global char (*" + NAME + "_p" + i + ")[1 + " + NAME + i / 3 + "_" + i % 3 + "]");
            }
            text.append("__kernel void " + NAME + "_" + first + "(" + String.join(", ", parameters) + ") {}\n");
        }
        return text.toString();
    }

    private void read(Map<String, List<Param>> kernels, List<String> questions, List<String> types) {
        for (int i = 0; i < questions.size(); i++) {
            int place = i % QUESTIONS_PER_KERNEL;
            int[] numbers = kernels.getOrDefault(NAME + "_" + (i - place), List.of()).stream()
                    .skip(3L * place)
                    .limit(3)
                    .map(param -> LENGTH.matcher(param.type()))
                    .filter(Matcher::find)
                    .mapToInt(length -> Integer.parseInt(length.group(1)) - 1)
                    .toArray();
            if (numbers.length == 3) {
                answers.put(
                        questions.get(i),
                        new Answer(types.get(numbers[0]).replace("signed ", ""), numbers[1], numbers[2]));
            }
        }
    }
}
