package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.clockwise.error.ClException;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Timing;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventTest extends DeviceTest {
    private static final Duration SOON = Duration.ofMillis(20);

    @Test
    void dependenciesAddedOneAtATimeAllHold() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        List<UserEvent> events = Stream.generate(cl::userEvent).limit(3).toList();
        Launch launch = add(1, values).after(events.get(0));
        Launch unrelated = launch.after(cl.userEvent());
        Event done = queue.submit(Command.marker()).await();
        for (int i = 0; i < 200_000; i++) {
            launch = launch.after(i == 1000 ? events.get(1) : done);
        }
        Event last = queue.submit(launch.after(events.get(2)));
        events.get(0).complete();
        events.get(2).complete();
        assertThat(last.isDone()).isFalse();
        events.get(1).complete();
        assertThat(queue.read(values))
                .as("without what %s waits for", unrelated)
                .containsExactly(1);
    }

    @Test
    void eventsThatNobodyClosesStayWithinTheLimit() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Launch launch = add(1, values);
        Event first =
                queue.enqueue(launch).enqueue(busyFor(Duration.ofMillis(300))).submit(launch);
        long most = 0;
        for (int i = 0; i < 3 * Queue.MAX_LIVE_EVENTS; i++) {
            queue.submit(launch);
            most = Math.max(most, cl.resources().handles(ResourceKind.EVENT));
        }
        queue.finish();

        assertThat(most).isBetween(1L, (long) Queue.MAX_LIVE_EVENTS);
        assertThat(cl.resources().handles(ResourceKind.EVENT)).isZero();
        assertTimed(first);
        assertThat(queue.read(values)).containsExactly(2 + 3 * Queue.MAX_LIVE_EVENTS);
    }

    @Test
    void enqueueMakesNoEventForALaunchThatHasRunBefore() {
        Launch launch = add(1, cl.buffer(Type.INT, 1));
        queue.enqueue(launch).finish().enqueue(launch);
        assertThat(cl.resources().handles(ResourceKind.EVENT)).isZero();
    }

    @Test
    void theLimitDoesNotDeadlockBehindAUserEvent() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Launch launch = add(1, values);
        UserEvent gate = cl.userEvent();
        Event held = queue.submit(launch.after(gate));
        for (int i = 0; i < 2 * Queue.MAX_LIVE_EVENTS; i++) {
            queue.submit(launch);
        }
        assertThat(held.isDone()).isFalse();
        assertThat(gate.complete()).isTrue();
        assertThat(gate.complete()).isFalse();
        assertThat(queue.read(values)).containsExactly(1 + 2 * Queue.MAX_LIVE_EVENTS);
    }

    @Test
    void aClosedEventIsStillAResultAndADependency() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Event done = queue.enqueue(busyFor(SOON)).submit(add(1, values));
        done.close();
        Queue other = cl.newQueue();
        assertThat(other.enqueue(add(1, values).after(done)).read(values)).containsExactly(2);
        assertTimed(done);
        assertThat(other.enqueue(add(1, values).after(done)).read(values)).containsExactly(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFailureReachesAllThatDependsOnIt(boolean failsFirst) {
        Buffer<int[]> values = cl.buffer(new int[] {1});
        Queue other = cl.newQueue();
        UserEvent gate = cl.userEvent();
        Exception cause = new IOException("disk full");
        if (failsFirst) {
            gate.fail(cause);
        }
        Event direct = queue.submit(add(1, values).after(gate, cl.userEvent()));
        Event behind = queue.submit(add(1, values).named("second"));
        Event elsewhere = other.submit(add(1, values).after(behind));
        gate.fail(cause);

        int[] target = {-1};
        assertThatExceptionOfType(ClException.class)
                .isThrownBy(direct::await)
                .havingRootCause()
                .isSameAs(cause);
        assertThatExceptionOfType(ClException.class)
                .isThrownBy(behind::timing)
                .withMessageContainingAll("second", "disk full");
        assertThat(elsewhere.future()).failsWithin(Duration.ofSeconds(30));
        assertThatExceptionOfType(ClException.class).isThrownBy(() -> queue.read(values, target));
        assertThatExceptionOfType(ClException.class).isThrownBy(other::finish);
        assertThat(target).containsExactly(-1);
        assertThat(queue.enqueue(add(10, values)).read(values)).containsExactly(11);
    }

    @Test
    void aBlockedReadFailsWithItsUserEventAndStallsNoCollection() throws Exception {
        Buffer<int[]> values = cl.buffer(Type.INT, 1 << 20);
        UserEvent gate = cl.userEvent();
        queue.enqueue(add(1, values).after(gate));
        CompletableFuture<int[]> read = CompletableFuture.supplyAsync(() -> queue.read(values));
        Thread.sleep(SOON.toMillis());
        System.gc();
        gate.fail(new IOException("no input"));
        assertThat(read).failsWithin(Duration.ofSeconds(30)).withThrowableThat().withMessageContaining("no input");
    }

    @Test
    void aFailureDoesNotReachBackToEarlierCommands() {
        UserEvent gate = cl.userEvent();
        gate.fail(new IOException("late"));
        Event earlier = queue.submit(busyFor(SOON));
        assertThatExceptionOfType(ClException.class)
                .isThrownBy(queue.enqueue(Command.marker().after(gate))::finish);
        assertTimed(earlier);
    }

    @Test
    void closingTheContextFailsOpenUserEvents() {
        Event held = queue.submit(add(1, cl.buffer(Type.INT, 1)).after(cl.userEvent()));
        cl.close();
        assertThatExceptionOfType(ClException.class)
                .isThrownBy(held::await)
                .withMessageContaining("context was closed");
    }

    @Test
    void waitingCanTimeOutAndBeInterrupted() throws Exception {
        UserEvent gate = cl.userEvent();
        for (Event event : List.of(
                queue.submit(busyFor(Duration.ofMillis(600))),
                queue.submit(Command.marker().after(gate)))) {
            assertThat(event.await(Duration.ofMillis(1))).isFalse();
            Thread.currentThread().interrupt();
            assertThatExceptionOfType(InterruptedException.class).isThrownBy(() -> event.await(Duration.ofDays(1)));
        }
        assertThat(queue.finish(SOON)).isFalse();
        gate.complete();
        assertThat(queue.finish(Duration.ofSeconds(Long.MAX_VALUE))).isTrue();
    }

    @Test
    void futuresCompleteByThemselvesWithOnePoller() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Launch launch = add(1, values);
        UserEvent gate = cl.userEvent();
        queue.enqueue(launch.after(gate));
        List<CompletableFuture<Event>> futures = IntStream.range(0, 500)
                .mapToObj(i -> queue.submit(launch).future())
                .toList();
        CompletableFuture<String> continued = futures.get(499)
                .thenApply(event ->
                        queue.read(values)[0] + " on " + Thread.currentThread().getName());
        futures.get(0).cancel(true);
        gate.complete();

        assertThat(continued).succeedsWithin(Duration.ofSeconds(30)).isEqualTo("501 on clockwise-continuation");
        assertThat(clockwiseThreads()).containsOnlyOnce("clockwise-poller");
    }

    @Test
    void eachWayOfWaitingForAFutureGivesItsOutcome() throws Exception {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Launch launch = add(1, values);
        for (int i = 0; i < 200; i++) {
            Event event = queue.submit(launch);
            CompletableFuture<Event> future = event.future();
            assertThat(i % 3 == 0 ? future.join() : i % 3 == 1 ? future.get() : future.get(1, TimeUnit.MINUTES))
                    .isSameAs(event);
            assertThat(event.toString()).doesNotContain("pending");
        }

        UserEvent gate = cl.userEvent();
        Event held = queue.submit(launch.after(gate));
        CompletableFuture<Event> future = held.future();
        CompletableFuture<Event> cancelled = held.future();
        cancelled.cancel(false);
        assertThatExceptionOfType(CancellationException.class).isThrownBy(cancelled::join);
        assertThatExceptionOfType(TimeoutException.class).isThrownBy(() -> future.get(1, TimeUnit.MICROSECONDS));
        Thread.currentThread().interrupt();
        assertThatExceptionOfType(InterruptedException.class).isThrownBy(future::get);
        gate.fail(new IOException("no input"));
        assertThatExceptionOfType(CompletionException.class)
                .isThrownBy(future::join)
                .withCauseInstanceOf(ClException.class)
                .withMessageContaining("no input");
    }

    @Test
    void aFutureCompletesByItselfAfterAWaitForItHasGivenUp() {
        Launch launch = add(1, cl.buffer(Type.INT, 1));
        for (int i = 0; i < 2000; i++) {
            CompletableFuture<Event> future = queue.submit(launch).future();
            long micros = i % 100;
            Throwable thrown = catchThrowable(() -> future.get(micros, TimeUnit.MICROSECONDS));
            assertThat(thrown == null || thrown instanceof TimeoutException).isTrue();
            // Waiting for another future does not poll.
            assertThat(CompletableFuture.allOf(future)).succeedsWithin(Duration.ofSeconds(30));
        }
    }

    @Test
    void aFutureWithAContinuationDoesNotTimeOutEarly() {
        CompletableFuture<Event> future = cl.userEvent().future();
        assertThat(future.thenRun(() -> {})).isNotDone();
        for (int i = 0; i < 500; i++) {
            long start = System.nanoTime();
            Throwable thrown = catchThrowable(() -> future.get(100, TimeUnit.MICROSECONDS));
            assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(100_000);
            assertThat(thrown).isInstanceOf(TimeoutException.class);
        }
    }

    @Test
    void aContinuationHoldsUpNoOtherFutureOrContext() {
        try (Context other = Context.create()) {
            UserEvent gate = cl.userEvent();
            Event first = queue.submit(Command.marker().after(gate));
            Event dependent = other.queue().submit(Command.marker().after(first));
            CompletableFuture<Event> earlier = first.future();
            CompletableFuture<Void> waits =
                    first.future().thenRun(dependent::await).thenRun(earlier::join);
            gate.complete();
            assertThat(waits).succeedsWithin(Duration.ofSeconds(30));
        }
    }

    @Test
    void closingWaitsForAnotherContextWhateverUserEventsThatHas() {
        int[] result = new int[1];
        cl.userEvent();
        try (Context other = Context.create()) {
            Buffer<int[]> there = other.buffer(new int[] {4});
            Event slow = queue.enqueue(busyFor(Duration.ofMillis(100)))
                    .submit(cl.buffer(Type.INT, 1).download(new int[1]));
            other.queue().enqueue(there.download(result).after(slow));
        }
        assertThat(result).containsExactly(4);
    }

    @Test
    void closingAQueueLeavesWhatAUserEventHoldsToRunLater() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        UserEvent gate = cl.userEvent();
        Event held;
        try (Queue other = cl.newQueue()) {
            held = other.submit(add(1, values).after(gate));
        }
        gate.complete();
        held.await();
        assertThat(queue.read(values)).containsExactly(1);
    }

    @Test
    void closingSeesAUserEventThroughAChainOfContexts() {
        try (Context middle = Context.create();
                Context last = Context.create()) {
            Event relayed = middle.queue().submit(Command.marker().after(cl.userEvent()));
            Queue other = last.newQueue();
            Event held = other.submit(Command.marker().after(relayed));
            other.close();
            assertThat(held.isDone()).isFalse();
            last.close();
            assertThatExceptionOfType(ClException.class).isThrownBy(held::await);
        }
    }

    @Test
    void anOlderFailureDoesNotSwallowANewerOne() {
        List<UserEvent> failed = Stream.generate(cl::userEvent).limit(2).toList();
        failed.get(0).fail(new IOException("older"));
        failed.get(1).fail(new IOException("newer"));
        queue.enqueue(Command.marker().after(failed.get(0)));
        assertThat(CompletableFuture.runAsync(queue::finish)).failsWithin(Duration.ofSeconds(30));
        CompletableFuture.runAsync(() -> queue.enqueue(Command.marker().after(failed.get(1))))
                .join();
        assertThatExceptionOfType(ClException.class).isThrownBy(queue::finish).withMessageContaining("older");
        assertThatExceptionOfType(ClException.class).isThrownBy(queue::finish).withMessageContaining("newer");
    }

    @Test
    void eachThreadThatLostACommandHearsOfIt() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        UserEvent failed = cl.userEvent();
        failed.fail(new IOException("cancelled"));
        queue.enqueue(values.fill(2).after(failed));
        assertThat(CompletableFuture.runAsync(queue::finish)).failsWithin(Duration.ofSeconds(30));
        assertThatExceptionOfType(ClException.class)
                .isThrownBy(() -> queue.read(values))
                .withMessageContaining("cancelled");
        assertThat(queue.read(values)).containsExactly(0);
    }

    @Test
    void aHostIsHeldBackBehindAnArrayTransferToo() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Launch launch = add(1, values);
        Event upload = queue.enqueue(busyFor(Duration.ofMillis(500))).submit(values.upload(new int[1]));
        IntStream.rangeClosed(0, Queue.MAX_LIVE_EVENTS).forEach(i -> queue.enqueue(launch));
        assertThat(upload.isDone()).isTrue();
    }

    @Test
    void pollingForTheEndPilesUpNoEvents() throws InterruptedException {
        queue.enqueue(busyFor(Duration.ofMillis(100)));
        // Rusticl holds one more, however often it is polled.
        int most = cl.device().info().platform().equals("rusticl") ? 2 : 1;
        while (!queue.finish(Duration.ZERO)) {
            assertThat(cl.resources().handles(ResourceKind.EVENT)).isLessThanOrEqualTo(most);
        }
    }

    @Test
    void aContinuationMayCloseTheContext() {
        CompletableFuture<Void> closed = queue.submit(busyFor(SOON)).future().thenRun(cl::close);
        assertThat(closed).succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void anOutOfOrderQueueRunsPastAHeldCommandButNotPastABarrier() throws Exception {
        Queue free = cl.newOutOfOrderQueue(cl.device());
        Buffer<int[]> a = cl.buffer(Type.INT, 1);
        Buffer<int[]> b = cl.buffer(Type.INT, 1);
        UserEvent gate = cl.userEvent();
        Event held = free.submit(a.fill(5).after(gate));
        free.submit(add(1, b)).await();
        Event pastBarrier = free.enqueue(Command.barrier()).submit(a.copyTo(b));

        assertThat(pastBarrier.await(SOON) || held.isDone()).isFalse();
        gate.complete();
        assertThat(free.read(b)).containsExactly(5);
    }

    @Test
    void anOutOfOrderQueueFollowsAChainOfWaitLists() {
        Queue free = cl.newOutOfOrderQueue(cl.device());
        Buffer<int[]> values = cl.buffer(Type.INT, 50_000);
        Launch launch = add(1, values);
        Event last = free.submit(values.upload(new int[50_000]));
        for (int i = 0; i < 300; i++) {
            last = free.submit(launch.after(last));
        }
        assertThat(free.read(values)).containsOnly(300);
    }

    @Test
    void aCommandMayWaitForAnotherContext() {
        try (Context other = Context.create()) {
            int[] carried = new int[1];
            Buffer<int[]> there = other.buffer(Type.INT, 1);
            Buffer<int[]> here = cl.buffer(new int[] {9});
            Event downloaded = queue.enqueue(busyFor(SOON)).submit(here.download(carried));
            assertThat(other.queue()
                            .enqueue(there.upload(carried).after(downloaded))
                            .read(there))
                    .containsExactly(9);

            Event stranded = other.queue().submit(Command.marker().after(cl.userEvent()));
            other.close();
            assertThatExceptionOfType(ClException.class).isThrownBy(stranded::await);
        }
    }

    @Test
    void whatAHeldCommandUsesMayBeClosed() {
        Program program = cl.build(Source.of(KERNELS));
        Buffer<int[]> temporary = cl.buffer(new int[] {1});
        Buffer<int[]> result = cl.buffer(Type.INT, 1);
        UserEvent gate = cl.userEvent();
        queue.enqueue(program.kernel("add").with(2, temporary).over(1).after(gate))
                .enqueue(temporary.copyTo(result));
        program.close();
        temporary.close();
        gate.complete();

        assertThat(queue.read(result)).containsExactly(3);
        assertThat(cl.resources().handles())
                .containsEntry(ResourceKind.BUFFER, 1L)
                .doesNotContainKey(ResourceKind.PROGRAM);
    }

    @Test
    void markersHaveOrderedTimestampsAndUserEventsNone() {
        assumeClock();
        Timing timing = queue.submit(Command.marker()).timing();
        assertThat(List.of(1L, timing.queued(), timing.submitted(), timing.started(), timing.ended()))
                .isSorted();
        assertThatIllegalStateException().isThrownBy(cl.userEvent()::timing).withMessageContaining("no timestamps");
    }
}
