package dev.clockwise;

import dev.clockwise.internal.program.Param;
import java.util.List;
import java.util.stream.Stream;

/**
 * A kernel's parameter, as its source declares it.
 *
 * @param type the type's name without qualifiers, such as {@code float4*}
 * @param declaration the parameter with its address space or access, such as {@code global float4* out}
 * @param bytes the size of the value or of what it points to, or 0 where the compiler does not tell
 * @param fields the numbers in those bytes, with typedefs resolved. A scalar or vector is one field with an empty name
 */
public record Parameter(String name, String type, String declaration, int bytes, List<Field> fields) {
    /**
     * A scalar or vector, or an array of them, as the compiler laid it out.
     *
     * @param name its path in the struct, such as {@code box.width}. Of an array of structs only the first is described
     */
    public record Field(String name, Type<?> type, int offset, int bytes) {}

    public Parameter {
        fields = List.copyOf(fields);
    }

    static List<Parameter> of(List<Param> params) {
        return params.stream()
                .map(param -> new Parameter(
                        param.name(),
                        param.type(),
                        param.toString(),
                        param.bytes(),
                        flat("", new Param.Field("", 0, param.bytes(), param.element(), param.fields()))
                                .toList()))
                .toList();
    }

    private static Stream<Field> flat(String parent, Param.Field field) {
        String path = parent.isEmpty() ? field.name() : parent + "." + field.name();
        return field.element() == null
                ? field.fields().stream().flatMap(inner -> flat(path, inner))
                : Stream.of(new Field(path, new Type<>(field.element()), field.offset(), field.bytes()));
    }

    @Override
    public String toString() {
        return declaration;
    }
}
