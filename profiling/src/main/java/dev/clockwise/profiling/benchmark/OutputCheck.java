package dev.clockwise.profiling.benchmark;

import dev.clockwise.Queue;
import dev.clockwise.Region;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells whether variants leave the same values in a buffer or image. */
record OutputCheck<A>(Region<A> output, double tolerance) {
    /** Runs the reference, and returns a judge of other variants. */
    Judge start(Setup setup, Runner reference) {
        return new Judge(setup.waits(), reference);
    }

    /**
     * Starts each variant from the user's contents, for kernels that work in place, and from zeros, since those contents may be an earlier
     * answer that would let a variant pass without writing. Closing it puts the user's contents back.
     */
    final class Judge implements AutoCloseable {
        private final Waits waits;
        private final Queue queue;
        private final String referenceName;
        private final List<A> starts;
        private final List<A> expected;

        private Judge(Waits waits, Runner reference) {
            this.waits = waits;
            this.queue = waits.queue();
            this.referenceName = reference.variant.name();
            A original = read();
            A zeros = queue.write(
                            output,
                            ByteBuffer.allocate(Math.toIntExact(output.bytes())).order(ByteOrder.nativeOrder()))
                    .read(output);
            this.starts = Differences.first(output.type(), original, zeros, 0) == null
                    ? List.of(original)
                    : List.of(original, zeros);
            try {
                this.expected = results(reference);
            } catch (RuntimeException | Error e) {
                try {
                    close();
                } catch (RuntimeException suppressed) {
                    e.addSuppressed(suppressed);
                }
                throw e;
            }
            if (IntStream.range(0, starts.size()).allMatch(i -> Objects.deepEquals(starts.get(i), expected.get(i)))) {
                close();
                waits.finish();
                throw new IllegalArgumentException(
                        referenceName + " leaves " + output + " as it was, so checking it would prove nothing;"
                                + " check the buffer that it writes, with inputs that give more than zeros");
            }
        }

        private List<A> results(Runner runner) {
            List<A> results = new ArrayList<>();
            for (A start : starts) {
                queue.write(output, start);
                if (results.isEmpty()) {
                    runner.runFirst();
                } else {
                    runner.runOnce();
                }
                results.add(read());
            }
            return results;
        }

        /** Makes the variant's first run, and returns how its output differs, or null. */
        @Nullable
        String difference(Runner candidate) {
            List<A> actual = results(candidate);
            return IntStream.range(0, actual.size())
                    .filter(i -> !Objects.deepEquals(expected.get(i), actual.get(i)))
                    .mapToObj(i -> Differences.first(output.type(), expected.get(i), actual.get(i), tolerance))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .map(difference -> difference + " as with " + referenceName)
                    .orElse(null);
        }

        private A read() {
            waits.finish();
            return queue.read(output);
        }

        /** It does not wait, since the run may have been cancelled because a kernel hangs. */
        @Override
        public void close() {
            queue.enqueue(output.upload(starts.get(0)));
        }
    }
}
