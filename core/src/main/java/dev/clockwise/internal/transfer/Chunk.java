package dev.clockwise.internal.transfer;

import dev.clockwise.internal.driver.Block;
import dev.clockwise.trace.Extent;
import java.util.ArrayList;
import java.util.List;

/** A part of a block, and where its packed data starts on the host. */
record Chunk(long hostOffset, Block block) {
    /** Cuts a block into whole slices, else whole rows, else parts of rows, of at most {@code maxBytes} each. */
    static List<Chunk> split(Block block, long maxBytes) {
        if (block.bytes() <= maxBytes) {
            return List.of(new Chunk(0, block));
        }
        Extent size = block.size();
        long elements = maxBytes / block.elementBytes();
        long width = Math.min(size.x(), elements);
        long height = Math.max(1, Math.min(size.y(), elements / size.x()));
        long depth = Math.max(1, elements / (size.x() * size.y()));
        List<Chunk> chunks = new ArrayList<>();
        long offset = 0;
        for (long z = 0; z < size.z(); z += depth) {
            for (long y = 0; y < size.y(); y += height) {
                for (long x = 0; x < size.x(); x += width) {
                    Extent part = new Extent(
                            Math.min(width, size.x() - x),
                            Math.min(height, size.y() - y),
                            Math.min(depth, size.z() - z));
                    chunks.add(new Chunk(offset, block.part(new Extent(x, y, z), part)));
                    offset += part.volume() * block.elementBytes();
                }
            }
        }
        return List.copyOf(chunks);
    }
}
