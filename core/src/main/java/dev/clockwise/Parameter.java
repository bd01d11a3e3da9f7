package dev.clockwise;

import dev.clockwise.internal.program.Param;
import java.util.List;

/**
 * A kernel's parameter, as its source declares it.
 *
 * @param type the type's name without qualifiers, such as {@code float4*}
 * @param declaration the parameter with its address space or access, such as {@code global float4* out}
 */
public record Parameter(String name, String type, String declaration) {
    static List<Parameter> of(List<Param> params) {
        return params.stream()
                .map(param -> new Parameter(param.name(), param.type(), param.toString()))
                .toList();
    }

    @Override
    public String toString() {
        return declaration;
    }
}
