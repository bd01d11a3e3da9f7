package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.trace.Activity;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.Span;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ListenerTest extends DeviceTest {
    @Test
    void hearsOfEachCommandOnceWithFirstLaunchesMarked() {
        Buffer<int[]> values = cl.buffer(Type.INT, 64);
        Launch launch = add(1, values);
        Recorder recorder = Recorder.on(cl);
        queue.enqueue(launch)
                .enqueue(launch.named("again"))
                .enqueue(launch.inGroupsOf(8))
                .read(values);

        assertThat(recorder.commands)
                .map(record -> record.command().name() + " " + record.first())
                .containsExactly("add true", "again false", "add true", "read false");
        assertThat(recorder.commands).allSatisfy(record -> {
            assertThat(record.timing()).isNotNull();
            assertThat(List.of(record.issueStart(), record.issueEnd(), record.observed()))
                    .isSorted();
        });
        assertThat(recorder.count(ClCall.SET_KERNEL_ARG))
                .as("arguments that stay are not set again")
                .isEqualTo(2);
    }

    @Test
    void spansDoNotOverlap() {
        Recorder recorder = Recorder.on(cl);
        Buffer<int[]> values = cl.buffer(Type.INT, 1 << 20);
        queue.submit(add(1, values)).await();
        queue.map(values).close();
        queue.finish().read(values);
        cl.pinned(Type.INT, 4).close();
        cl.close();

        assertThat(recorder.spans.stream()
                        .flatMap(span -> Stream.of(span.start(), span.end()))
                        .toList())
                .isSorted();
        assertThat(recorder.spans).map(Span::activity).containsAll(EnumSet.complementOf(EnumSet.of(Activity.THROTTLE)));
    }

    @Test
    void aTransferInChunksIsOneRecord() {
        int length = 20 << 20;
        Region<int[]> values = cl.scratch(Type.INT, length).region(Box.of(0, 0, 1024, length / 1024), 1024);
        Recorder recorder = Recorder.on(cl);
        queue.write(values, new int[length]);
        assertThat(recorder.count(ClCall.WRITE_BUFFER_RECT)).isGreaterThan(1);
        assertThat(recorder.commands)
                .singleElement()
                .satisfies(r -> assertThat(r.command().bytes()).isEqualTo(4L * length));
    }

    @Test
    void aLargeReadIsOneRecordThatCoversTheCopying() {
        assumeClock();
        int[] host = new int[20 << 20];
        Buffer<int[]> values = cl.buffer(host);
        Recorder recorder = Recorder.on(cl);
        queue.read(values, host);
        // No memory moves 80 MiB in 100 µs.
        assertThat(recorder.commands)
                .singleElement()
                .satisfies(r -> assertThat(r.timing().execution()).isGreaterThan(Duration.ofNanos(100_000)));
    }

    @Test
    void aListenerThatThrowsOrHasLeftChangesNothing() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Recorder gone = new Recorder();
        cl.listen(gone).close();
        cl.listen(new Listener() {
            @Override
            public void commandFinished(CommandRecord record) {
                throw new IllegalStateException("broken");
            }
        });
        assertThat(Logs.during(() ->
                        assertThat(queue.enqueue(add(1, values)).read(values)).containsExactly(1)))
                .containsOnlyOnce("WARN");
        assertThat(gone.commands).isEmpty();
    }
}
