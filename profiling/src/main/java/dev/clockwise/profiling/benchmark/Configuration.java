package dev.clockwise.profiling.benchmark;

import dev.clockwise.Source;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One value for each parameter of a {@link Tuner}.
 *
 * @param defines the parameters that are macros of the source
 * @param others the rest, such as group sizes
 */
public record Configuration(Map<String, Integer> defines, Map<String, Integer> others) {
    public Configuration {
        defines = Collections.unmodifiableMap(new LinkedHashMap<>(defines));
        others = Collections.unmodifiableMap(new LinkedHashMap<>(others));
    }

    /** Returns the value of a parameter of either kind. */
    public int get(String name) {
        Integer value = defines.getOrDefault(name, others.get(name));
        if (value == null) {
            throw new IllegalArgumentException("There is no parameter " + name + " in " + this);
        }
        return value;
    }

    /** Returns the source with this configuration's defines. */
    public Source applyTo(Source source) {
        Source defined = source;
        for (Map.Entry<String, Integer> define : defines.entrySet()) {
            defined = defined.define(define.getKey(), define.getValue().intValue());
        }
        return defined;
    }

    Configuration with(String name, int value, boolean isDefine) {
        Map<String, Integer> changed = new LinkedHashMap<>(isDefine ? defines : others);
        changed.put(name, value);
        return isDefine ? new Configuration(changed, others) : new Configuration(defines, changed);
    }

    @Override
    public String toString() {
        return Stream.concat(defines.entrySet().stream(), others.entrySet().stream())
                .map(Object::toString)
                .collect(Collectors.joining(" "));
    }
}
