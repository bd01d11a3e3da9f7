package dev.clockwise.internal.program;

import dev.clockwise.internal.data.VectorLayout;
import dev.clockwise.internal.driver.KernelCalls;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's parameter.
 *
 * @param type as declared, without qualifiers
 * @param element the built-in type of the value or of what it points to, where that is known
 * @param bytes the size of the value or of what it points to, or 0 where that is unknown
 * @param fields for a struct, the fields that could be found
 */
public record Param(
        String name, String type, Kind kind, @Nullable VectorLayout element, int bytes, List<Field> fields) {
    /**
     * A field as the compiler laid it out.
     *
     * @param offset from the start of the outermost struct
     * @param element its built-in type or that of its array's elements, if it has one
     * @param fields those of a struct, or of the first in an array
     */
    public record Field(
            String name, int offset, int bytes, @Nullable VectorLayout element, List<Field> fields) {}

    /** What a parameter takes. */
    public enum Kind {
        GLOBAL("global "),
        CONSTANT("constant "),
        LOCAL("local "),
        VALUE(""),
        SAMPLER(""),
        READ_IMAGE("read_only "),
        WRITE_IMAGE("write_only "),
        READ_WRITE_IMAGE("read_write ");

        private final String qualifier;

        Kind(String qualifier) {
            this.qualifier = qualifier;
        }
    }

    static Param of(KernelCalls.Declared declared, String source) {
        String type = declared.type();
        Kind kind = switch (declared.space()) {
            case GLOBAL -> Kind.GLOBAL;
            case CONSTANT -> Kind.CONSTANT;
            case LOCAL -> Kind.LOCAL;
            case PRIVATE -> type.equals("sampler_t") ? Kind.SAMPLER : Kind.VALUE;
            case READ_IMAGE -> Kind.READ_IMAGE;
            case WRITE_IMAGE -> Kind.WRITE_IMAGE;
            case READ_WRITE_IMAGE -> Kind.READ_WRITE_IMAGE;
        };
        VectorLayout element = VectorLayout.named(pointee(type));
        // PoCL renames built-in functions with macros, and so whatever else has such a name.
        String name = declared.name().startsWith("_cl_")
                        && !Pattern.compile("\\b" + declared.name() + "\\b")
                                .matcher(source)
                                .find()
                ? declared.name().substring("_cl_".length())
                : declared.name();
        return new Param(name, type, kind, element, element == null ? 0 : element.bytes(), List.of());
    }

    private static String pointee(String type) {
        return (type.endsWith("*") ? type.substring(0, type.length() - 1) : type).strip();
    }

    public boolean isPointer() {
        return kind == Kind.GLOBAL || kind == Kind.CONSTANT || kind == Kind.LOCAL;
    }

    /** Returns C text for the type that only the compiler can tell us about, or null if there is nothing to ask. */
    @Nullable
    String unresolved() {
        if (element != null
                || (kind != Kind.VALUE && !isPointer())
                || pointee(type).equals("void")) {
            return null;
        }
        return isPointer() && !type.endsWith("*") ? "__typeof__(*(" + type + ")0)" : pointee(type);
    }

    @Override
    public String toString() {
        return kind.qualifier + type + " " + name;
    }
}
