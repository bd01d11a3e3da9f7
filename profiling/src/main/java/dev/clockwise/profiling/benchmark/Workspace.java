package dev.clockwise.profiling.benchmark;

import dev.clockwise.Buffer;
import dev.clockwise.Command;
import dev.clockwise.Context;
import dev.clockwise.Image;
import dev.clockwise.Launch;
import dev.clockwise.Program;
import dev.clockwise.Queue;
import dev.clockwise.Region;
import dev.clockwise.Source;
import dev.clockwise.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Owns the memory and the programs that experiments use in place of the user's. */
final class Workspace implements AutoCloseable {
    final Queue queue;
    final Waits waits;

    private final Context context;
    private final Deque<Runnable> releases = new ArrayDeque<>();

    Workspace(Waits waits) {
        this.waits = waits;
        this.queue = waits.queue();
        this.context = queue.context();
    }

    Program build(Source source) {
        Program program = context.build(source);
        releases.push(program::close);
        return program;
    }

    <A> Buffer<A> buffer(Type<A> type, long length) {
        Buffer<A> buffer = context.buffer(type, length);
        releases.push(buffer::close);
        return buffer;
    }

    /** Returns a buffer or image of zeros with the size and type of another. */
    <A> Region<A> like(Region<A> original) {
        if (original instanceof Image<A> image) {
            Image<A> made = context.image(image.format(), image.shape(), image.access());
            releases.push(made::close);
            return made;
        }
        return buffer(original.type(), original.length());
    }

    /** Returns a launch's arguments with stand-ins for its buffers and images, which overlap wherever the originals do. */
    List<Object> standIns(Launch launch) {
        Map<Object, Object> made = new HashMap<>();
        List<Buffer<?>> buffers = new ArrayList<>();
        for (Object argument : launch.arguments()) {
            if (argument instanceof Buffer<?> buffer && buffer.length() > 0) {
                buffers.add(buffer);
            } else if (argument instanceof Image<?> image) {
                made.computeIfAbsent(image, _ -> like(image));
            }
        }
        while (!buffers.isEmpty()) {
            standInForOverlapping(buffers, made);
        }
        return launch.arguments().stream()
                .map(argument -> made.getOrDefault(argument, argument))
                .toList();
    }

    /** Takes from the list some buffers that overlap each other and no other, and gives them one piece of memory. */
    private void standInForOverlapping(List<Buffer<?>> buffers, Map<Object, Object> made) {
        Buffer<?> any = buffers.getFirst();
        List<Buffer<?>> related = buffers.stream()
                .filter(buffer -> buffer.bytesAfter(any).isPresent())
                .sorted(Comparator.comparingLong(
                        buffer -> buffer.bytesAfter(any).orElseThrow()))
                .toList();
        Buffer<?> first = related.getFirst();
        List<Buffer<?>> overlapping = new ArrayList<>(List.of(first));
        long bytes = first.bytes();
        for (Buffer<?> next : related.subList(1, related.size())) {
            long start = next.bytesAfter(first).orElseThrow();
            if (start < bytes) {
                overlapping.add(next);
                bytes = Math.max(bytes, start + next.bytes());
            }
        }
        Buffer<byte[]> shared = buffer(Type.CHAR, bytes);
        for (Buffer<?> buffer : overlapping) {
            Buffer<byte[]> part = buffer.bytes() == bytes
                    ? shared
                    : shared.slice(buffer.bytesAfter(first).orElseThrow(), buffer.bytes());
            made.put(buffer, part.as(buffer.type()));
        }
        buffers.removeAll(overlapping);
    }

    /** Returns a copy between a region and one that was made like it. */
    @SuppressWarnings("unchecked") // copyTo checks the types again
    static <A> Command copy(Region<A> from, Region<?> to) {
        return from.copyTo((Region<A>) to);
    }

    @Override
    public void close() {
        releases.forEach(Runnable::run);
    }
}
