package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doThrow;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.driver.Gate;
import dev.clockwise.support.ForkedJvm;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.CallRecord;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Span;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An {@code Error} may stop a context, but never hangs or leaks it. */
@Timeout(120)
class ErrorTest {
    @ParameterizedTest
    @ValueSource(strings = {"issued", "finished", "span", "wait", "closes", "call", "resources"})
    void aListenersErrorChangesNothing(String where) {
        Context cl = Context.create();
        AtomicInteger thrown = new AtomicInteger();
        Consumer<String> fail = at -> {
            if (at.equals(where)) {
                throw new AssertionError(thrown.incrementAndGet());
            }
        };
        String log = Logs.during(() -> {
            cl.listen(new Listener() {
                @Override
                public boolean commandIssued(CommandInfo command, QueueInfo queue, boolean first) {
                    fail.accept("issued");
                    return true;
                }

                @Override
                public void commandFinished(CommandRecord record) {
                    fail.accept("finished");
                }

                @Override
                public void spanEnded(Span span) {
                    fail.accept("span");
                }

                @Override
                public void waitBegan(Activity activity, QueueInfo queue, long start) {
                    fail.accept("wait");
                }

                @Override
                public void contextCloses() {
                    fail.accept("closes");
                }

                @Override
                public void callReturned(CallRecord record) {
                    fail.accept("call");
                }

                @Override
                public void resourcesChanged(ResourceKind kind, long handles, long bytes) {
                    fail.accept("resources");
                }
            });
            Buffer<int[]> values = cl.buffer(Type.INT, 1);
            cl.queue()
                    .enqueue(values.upload(new int[] {1}))
                    .submit(values.fill(2))
                    .future()
                    .join();
            assertThat(cl.queue().read(values)).containsExactly(2);
            cl.close();
        });
        assertThat(thrown).hasPositiveValue();
        assertThat(log).containsOnlyOnce("WARN");
        assertThat(cl.resources().handles()).isEmpty();
    }

    @Test
    void anErrorFromARecordCostsOnlyItsTransfer() {
        record Checked(int value) {
            Checked {
                if (value == 0) {
                    throw new AssertionError("zero");
                }
            }
        }
        try (Context cl = Context.create()) {
            Buffer<Checked[]> zeros = cl.buffer(Type.struct(Checked.class), 1);
            assertThatThrownBy(() -> cl.queue().read(zeros)).hasMessage("zero");
            assertThatExceptionOfType(ClException.class)
                    .isThrownBy(cl.queue().enqueue(zeros.download(new Checked[1]))::finish)
                    .withMessageContaining("zero");
            assertThat(cl.queue().enqueue(zeros.fill(new Checked(3))).read(zeros))
                    .containsExactly(new Checked(3));
        }
    }

    @Test
    void allWhoWaitHearOfAnErrorOnAnotherThread() {
        Gate gate = FaultTest.mockGate();
        Context cl = Contexts.on(List.of(Poses.real()), gate);
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        doThrow(new OutOfMemoryError("injected")).when(gate).pass(eq(ClCall.FILL_BUFFER), any());
        try (Context other = Context.create()) {
            UserEvent start = cl.userEvent();
            Event last = cl.queue().enqueue(values.fill(1).after(start)).submit(Command.marker());
            List<CompletableFuture<?>> waits = List.of(
                    last.future(),
                    cl.userEvent().future(),
                    other.queue().submit(Command.marker().after(last)).future(),
                    CompletableFuture.runAsync(last::await, Thread::startVirtualThread),
                    CompletableFuture.runAsync(() -> cl.queue().read(values), Thread::startVirtualThread),
                    CompletableFuture.runAsync(cl.queue()::finish, Thread::startVirtualThread));
            start.complete();
            assertThat(waits).allSatisfy(wait -> assertThatThrownBy(wait::join).hasStackTraceContaining("injected"));
            assertThatExceptionOfType(ClException.class).isThrownBy(other.queue()::finish);
        }
        assertThatExceptionOfType(ClException.class)
                .isThrownBy(() -> cl.buffer(Type.INT, 1))
                .withMessageContaining("create a new one");
        cl.close();
        assertThat(cl.resources().handles()).isEmpty();
        assertThat(DeviceTest.clockwiseThreads()).isEmpty();
    }

    static final class OverflowsItsStack {
        public static void main(String[] arguments) throws InterruptedException {
            int overflows = 0;
            for (int trial = 0; trial < 24; trial++) {
                Context cl = Context.create();
                Queue queue = cl.queue();
                Buffer<int[]> values = cl.buffer(Type.INT, 4);
                Runnable step = List.<Runnable>of(
                                () -> queue.read(values),
                                () -> queue.submit(values.fill(1)).await(),
                                () -> queue.enqueue(values.upload(new int[4])).finish(),
                                () -> queue.map(values).close(),
                                () -> cl.scratch(Type.INT, 4).close(),
                                () -> queue.submit(values.fill(1)).future().join())
                        .get(trial % 6);
                // A class whose initialization overflows is lost to the whole JVM.
                step.run();
                int padding = trial;
                AtomicReference<Throwable> thrown = new AtomicReference<>();
                Thread.ofPlatform()
                        .stackSize(256 << 10)
                        .start(() -> nearTheEnd(() -> thrown.set(catchThrowable(() -> recurse(padding, step)))))
                        .join();
                overflows += thrown.get() instanceof StackOverflowError ? 1 : 0;
                cl.close();
                assertThat(cl.resources().handles()).isEmpty();
            }
            System.out.println(overflows + " overflows");
        }

        /** Runs a task some hundred frames before the stack ends, and returns how many this one is. */
        @SuppressWarnings("InfiniteRecursion")
        private static int nearTheEnd(Runnable task) {
            int frames;
            try {
                frames = nearTheEnd(task) + 1;
            } catch (StackOverflowError end) {
                return 0;
            }
            if (frames == 500) {
                task.run();
            }
            return frames;
        }

        private static void recurse(int padding, Runnable step) {
            if (padding <= 0) {
                step.run();
            }
            if (padding > Integer.MIN_VALUE) {
                recurse(padding - 1, step);
            }
        }
    }

    @Test
    void aContextClosesAfterAStackOverflowAnywhere() throws Exception {
        assertThat(ForkedJvm.of(OverflowsItsStack.class).run().lastLine()).isEqualTo("24 overflows");
    }

    static final class FillsItsHeap {
        static volatile Object[] ballast;

        public static void main(String[] arguments) {
            Context cl = Context.create();
            Buffer<int[]> values = cl.buffer(Type.INT, 1 << 18);
            Launch slow = cl.build(Source.of(DeviceTest.KERNELS))
                    .kernel("spin")
                    .with(100_000_000L, values)
                    .over(1);
            cl.queue()
                    .enqueue(slow.with("rounds", 1))
                    .submit(values.download(new int[1 << 18]))
                    .future()
                    .join();
            List<CompletableFuture<Event>> pending = List.of(
                    cl.queue().submit(slow).future(),
                    cl.queue().submit(values.download(new int[1 << 18])).future());
            long end = System.nanoTime() + 2_000_000_000L;
            for (int size = 1 << 16; System.nanoTime() < end; size /= 4) {
                fill(size, end);
            }
            ballast = null;
            for (CompletableFuture<Event> future : pending) {
                System.out.println(catchThrowable(future::join));
            }
            System.out.println(catchThrowable(cl::close));
            System.out.println(cl.resources());
        }

        private static void fill(int size, long end) {
            try {
                while (System.nanoTime() < end) {
                    ballast = new Object[] {ballast, new byte[size]};
                }
            } catch (OutOfMemoryError expected) {
                // The next round takes what is left.
            }
        }
    }

    @Test
    void futuresEndAndTheContextClosesAfterTheHeapWasFull() throws Exception {
        assertThat(ForkedJvm.of(FillsItsHeap.class).options("-Xmx64m").run().lastLine())
                .isEqualTo("no live handles");
    }
}
