package dev.clockwise.profiling.internal.source;

import dev.clockwise.trace.LaunchShape;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds an access that jumps through memory, by working out its index for two neighbouring work-items or turns of a loop. */
final class Strides {
    /** So many elements apart, no two accesses share a line of the cache. */
    private static final long FAR = 32;
    /** A shorter loop, such as a filter's, leaves its lines in the cache for the next work-item. */
    private static final long LONG_LOOP = 64;

    private final Tokens body;
    private final Map<String, Long> known;
    private final Set<String> buffers;
    private final LaunchShape shape;
    /** What each variable is first set to. */
    private final Map<String, Tokens> definitions = new HashMap<>();

    Strides(Tokens body, Map<String, Long> scalars, Set<String> buffers, LaunchShape shape) {
        this.body = body;
        this.known = new HashMap<>(scalars);
        this.buffers = new HashSet<>(buffers);
        this.shape = shape;
        buffers.forEach(buffer -> known.put(buffer, 0L));
    }

    /** A GPU wants neighbouring work-items side by side in memory, and a CPU the turns of a long loop. */
    Optional<String> farAccess(boolean isGpu) {
        for (int place = 0; place < body.size(); place++) {
            String name = body.at(place);
            if (body.is(place + 1, "=") && !body.isField(place) && !known.containsKey(name)) {
                Tokens value = body.expressionFrom(place + 2);
                definitions.put(name, value);
                if (buffers.contains(value.at(0)) && value.is(1, "+")) {
                    buffers.add(name);
                }
            } else if (buffers.contains(name) && body.is(place + 1, "[") && (isGpu || isWalkedInOrder(place))) {
                Tokens address = Tokens.of(name + " + (" + body.inside(place + 1) + ")");
                String counter = isGpu ? "" : longLoopCounter(place);
                Optional<Long> stride = new Point(1, "")
                        .of(address)
                        .flatMap(first -> new Point(counter.isEmpty() ? 2 : 1, counter)
                                .of(address)
                                .map(second -> Math.abs(second - first)));
                if (stride.orElse(0L) >= FAR) {
                    return Optional.of(body.slice(place, body.skip(place + 1)) + " is " + stride.orElseThrow()
                            + " elements further for "
                            + (counter.isEmpty() ? "the next work-item" : "each " + counter));
                }
            }
        }
        return Optional.empty();
    }

    /** On a CPU, a barrier or a short loop puts other accesses between those that are compared. */
    private boolean isWalkedInOrder(int place) {
        return !body.has(Words.COOPERATION)
                && (!body.isInLoop(place) || !longLoopCounter(place).isEmpty());
    }

    /** Returns the variable of the innermost loop around a place, unless that is known to be short. */
    private String longLoopCounter(int place) {
        return body.loopsAround(place)
                .mapToObj(body::loopCondition)
                .filter(condition -> new Point(1, "")
                                .of(Tokens.of(condition.slice(2, condition.size()) + " - " + condition.at(0)))
                                .orElse(LONG_LOOP)
                        >= LONG_LOOP)
                .map(condition -> condition.at(0))
                .reduce("", (_, inner) -> inner);
    }

    /** One work-item of the first group, in the first turn of all loops but that of {@code counter}, which is in its second. */
    private final class Point implements Arithmetic.Names {
        private final long item;
        private final String counter;
        private final Map<String, Optional<Long>> variables = new HashMap<>();

        Point(long item, String counter) {
            this.item = item;
            this.counter = counter;
        }

        Optional<Long> of(Tokens expression) {
            return Arithmetic.value(expression, this);
        }

        @Override
        public Optional<Long> value(String name, List<Tokens> arguments) {
            if (arguments.isEmpty()) {
                return variable(name);
            }
            return of(arguments.getFirst()).map(first -> switch (name) {
                case "get_global_id", "get_local_id" -> first == 0 ? item : 1L;
                case "get_group_id" -> (Long) 0L;
                case "get_global_size", "get_local_size" ->
                    (Long) shape.global().get(Math.clamp(first, 0, 2));
                case "min", "max", "clamp" -> first;
                default -> null;
            });
        }

        private Optional<Long> variable(String name) {
            // The empty entry ends a definition that names itself.
            Optional<Long> earlier = variables.putIfAbsent(name, Optional.empty());
            if (earlier != null) {
                return earlier;
            }
            Optional<Long> value = Optional.ofNullable(known.get(name))
                    .or(() -> Optional.ofNullable(definitions.get(name)).flatMap(this::of))
                    .map(first -> name.equals(counter) ? first + 1 : first);
            variables.put(name, value);
            return value;
        }
    }
}
