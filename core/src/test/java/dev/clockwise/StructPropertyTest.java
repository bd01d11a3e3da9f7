package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random structs, declared both as records and in OpenCL C. The kernel numbers every field, and Java must read them so. */
class StructPropertyTest {
    private static final int STRUCTS = 12;
    private static final int[] LANES = {1, 1, 1, 2, 3, 4, 8, 16};

    @Property(tries = 3, seed = "20270102")
    void recordsAreLaidOutAsTheCompilerDoes(@ForAll long seed) throws Exception {
        assumeTrue(ToolProvider.getSystemJavaCompiler() != null, "this runtime has no Java compiler");
        Random random = new Random(seed);
        StringBuilder java = new StringBuilder("import dev.clockwise.*;\n");
        StringBuilder c = new StringBuilder();
        List<List<String>> leaves = new ArrayList<>();
        List<String> scalars = new ArrayList<>(List.of("char", "short", "int", "long", "float"));
        try (Context cl = Context.create()) {
            if (cl.device().extensions().contains("cl_khr_fp64")) {
                scalars.add("double");
            }
        }
        for (int s = 0; s < STRUCTS; s++) {
            leaves.add(declare(s, random, scalars, leaves, java, c));
            c.append("kernel void k%d(global S%d* s) { int n = 0;".formatted(s, s));
            for (String element : List.of("s[0]", "s[1]")) {
                leaves.get(s).forEach(leaf -> c.append(leaf.isEmpty() ? "n++;" : element + leaf + " = n++ % 100 + 1;"));
            }
            c.append("}\n");
        }
        try (URLClassLoader loader = compile(java.toString());
                Context cl = Context.create()) {
            Program program = cl.build(Source.of(c.toString()));
            for (int s = 0; s < STRUCTS; s++) {
                check(cl, program.kernel("k" + s), loader.loadClass("S" + s).asSubclass(Record.class), leaves.get(s));
            }
        }
    }

    @Example
    void aRecordMayHave252Components() throws Exception {
        assumeTrue(ToolProvider.getSystemJavaCompiler() != null, "this runtime has no Java compiler");
        String longs = IntStream.range(0, 126).mapToObj(i -> "long f" + i).collect(Collectors.joining(", "));
        try (URLClassLoader loader = compile("record Fits(%1$s) {} record Over(%1$s, byte last) {}".formatted(longs))) {
            assertThat(Type.struct(loader.loadClass("Fits").asSubclass(Record.class))
                            .bytes())
                    .isEqualTo(1008);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Type.struct(loader.loadClass("Over").asSubclass(Record.class)))
                    .withMessageContaining("Over is over the limit of 252 components");
        }
    }

    /** Declares one struct, and returns the C path of each number in Java's order; padding lanes are empty. */
    private static List<String> declare(
            int s,
            Random random,
            List<String> scalars,
            List<List<String>> earlier,
            StringBuilder java,
            StringBuilder c) {
        List<String> leaves = new ArrayList<>();
        StringJoiner components = new StringJoiner(", ");
        c.append("typedef struct {");
        for (int f = random.nextInt(5); f >= 0; f--) {
            int nested = s > 0 && random.nextInt(5) == 0 ? random.nextInt(Math.min(s, 3)) : -1;
            int lanes = nested < 0 ? LANES[random.nextInt(LANES.length)] : 1;
            int length = random.nextInt(4) == 0 ? 1 + random.nextInt(3) : 0;
            String scalar = nested < 0 ? scalars.get(random.nextInt(scalars.size())) : "S" + nested;
            c.append("%s%s f%d%s;".formatted(scalar, lanes > 1 ? lanes : "", f, length > 0 ? "[" + length + "]" : ""));
            components.add((lanes > 1 ? "@Lanes(" + lanes + ") " : "") + (length > 0 ? "@Length(" + length + ") " : "")
                    + scalar.replace("char", "byte") + (lanes > 1 || length > 0 ? "[]" : "") + " f" + f);
            for (int i = 0; i < Math.max(1, length); i++) {
                String path = ".f" + f + (length > 0 ? "[" + i + "]" : "");
                List<String> inner = nested >= 0 ? earlier.get(nested) : null;
                if (inner != null) {
                    inner.forEach(leaf -> leaves.add(leaf.isEmpty() ? "" : path + leaf));
                } else {
                    IntStream.range(0, lanes)
                            .forEach(lane -> leaves.add(lanes == 1 ? path : path + ".s" + Integer.toHexString(lane)));
                }
                if (lanes == 3 && length > 1) {
                    leaves.add("");
                }
            }
        }
        c.append("} S").append(s).append(";\n");
        java.append("record S").append(s).append('(').append(components).append(") {}\n");
        return leaves;
    }

    private static <R extends Record> void check(Context cl, Kernel kernel, Class<R> recordClass, List<String> leaves)
            throws Exception {
        Buffer<R[]> written = cl.buffer(Type.struct(recordClass), 2);
        R[] records = cl.queue().enqueue(kernel.with(written).over(1)).read(written);
        for (R[] copy : List.of(records, cl.queue().read(cl.buffer(records)))) {
            List<Integer> numbers = new ArrayList<>();
            flatten(copy, numbers);
            assertThat(numbers).hasSize(2 * leaves.size());
            assertThat(IntStream.range(0, numbers.size())
                            .filter(i -> !leaves.get(i % leaves.size()).isEmpty() && numbers.get(i) != i % 100 + 1))
                    .as("wrong fields of %s", leaves)
                    .isEmpty();
        }
    }

    private static void flatten(Object value, List<Integer> numbers) throws Exception {
        if (value instanceof Number number) {
            numbers.add(number.intValue());
        } else if (value instanceof Record) {
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                Method accessor = component.getAccessor();
                accessor.setAccessible(true);
                flatten(accessor.invoke(value), numbers);
            }
        } else {
            for (int i = 0; i < Array.getLength(value); i++) {
                flatten(Array.get(value, i), numbers);
            }
        }
    }

    private static URLClassLoader compile(String source) throws IOException {
        Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "structs");
        Path file = Files.writeString(folder.resolve("Structs.java"), source);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", file.toString()))
                .isZero();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()});
    }
}
