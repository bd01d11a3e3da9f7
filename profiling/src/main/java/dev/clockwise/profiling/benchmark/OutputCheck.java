package dev.clockwise.profiling.benchmark;

import dev.clockwise.Buffer;
import dev.clockwise.Queue;
import dev.clockwise.Region;
import dev.clockwise.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells whether variants leave the same values in a buffer or image. */
record OutputCheck<A>(Region<A> output, double tolerance) {
    /** Runs the reference, and returns a judge of other variants. */
    Judge start(Setup setup, Runner reference) {
        return new Judge(setup.queue(), reference);
    }

    /** Gives each variant the same contents to start from. Closing it puts back what the user had there. */
    final class Judge implements AutoCloseable {
        private final Queue queue;
        private final A original;
        private final A initial;
        private final A expected;

        private Judge(Queue queue, Runner reference) {
            this.queue = queue;
            this.original = queue.read(output);
            reference.runFirst();
            A result = queue.read(output);
            if (Objects.deepEquals(result, original)) {
                // It held the answer already, so a variant that writes nothing would pass.
                this.initial = zeros();
                this.expected = resultOf(reference::runOnce);
            } else {
                this.initial = original;
                this.expected = result;
            }
        }

        private A zeros() {
            if (output instanceof Buffer<A> buffer) {
                return queue.enqueue(buffer.as(Type.CHAR).fill(0)).read(output);
            }
            return original instanceof Record[]
                    ? original
                    : queue.enqueue(output.fill(0)).read(output);
        }

        private A resultOf(Runnable run) {
            queue.write(output, initial);
            run.run();
            return queue.read(output);
        }

        /** Makes the variant's first run, and returns how its output differs, or null. */
        @Nullable
        String difference(Runner candidate) {
            A actual = resultOf(candidate::runFirst);
            return Objects.deepEquals(actual, expected)
                    ? null
                    : Differences.first(output.type(), expected, actual, tolerance);
        }

        @Override
        public void close() {
            queue.write(output, original);
        }
    }
}
