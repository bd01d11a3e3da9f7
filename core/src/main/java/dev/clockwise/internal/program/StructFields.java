package dev.clockwise.internal.program;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds the names of a struct's fields in source text. It only proposes them; the compiler says where they are, or that they are not. */
final class StructFields {
    private static final int MOST = 64;
    private static final Pattern STRUCT = Pattern.compile("\\bstruct\\s*(\\w*)\\s*\\{([^{}#]*+)}\\s*(\\w*)");
    private static final Pattern FIELD = Pattern.compile("(\\w++)\\s*+(?:\\[[^]]*+]\\s*+)*+[,;]");

    private StructFields() {}

    /** Returns the fields by type, written as {@code struct Tag} or as the typedef's name. */
    static Map<String, List<String>> in(String source) {
        Map<String, List<String>> fields = new HashMap<>();
        STRUCT.matcher(source).results().forEach(struct -> {
            List<String> names = FIELD.matcher(struct.group(2))
                    .results()
                    .map(field -> field.group(1))
                    .limit(MOST)
                    .toList();
            fields.put("struct " + struct.group(1), names);
            fields.put(struct.group(3), names);
        });
        return fields;
    }
}
