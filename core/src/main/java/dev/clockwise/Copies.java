package dev.clockwise;

import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.queue.Operation;
import dev.clockwise.internal.transfer.MemoryOperation;
import dev.clockwise.trace.Extent;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks a copy between two regions, and brings both to a form that OpenCL has a call for. */
final class Copies {
    private Copies() {}

    static Operation between(Region<?> source, Region<?> target) {
        Block from = source.block;
        Block to = target.block;
        String problem = problem(source, target);
        if (problem != null) {
            throw new IllegalArgumentException("Cannot copy " + source + " to " + target + ": " + problem);
        }
        return MemoryOperation.copy(source.memory, shapedLike(from, to), target.memory, shapedLike(to, from));
    }

    private static @Nullable String problem(Region<?> source, Region<?> target) {
        Block from = source.block;
        Block to = target.block;
        if (source.type.layout.arrayClass() != target.type.layout.arrayClass()) {
            return "their types differ. Use as(type) to reinterpret a buffer";
        }
        if (from.bytes() != to.bytes()) {
            return "they have " + from.bytes() + " and " + to.bytes() + " bytes. Use a range or region of the larger";
        }
        if (from.form() != Block.Form.LINEAR && to.form() != Block.Form.LINEAR) {
            if (from.form() != to.form()) {
                return "an image is copied to or from a plain range of a buffer, not a rectangle";
            }
            if (!from.size().equals(to.size()) || !Objects.equals(source.format, target.format)) {
                return "their shapes or formats differ";
            }
        }
        if (source.memory == target.memory
                && from.bytes() > 0
                && !sameGrid(from, to)
                && (from.form() == Block.Form.RECTANGLE || to.form() == Block.Form.RECTANGLE)) {
            return "OpenCL copies a rectangle within one buffer only to a rectangle of the same grid. Copy through a scratch buffer";
        }
        return from.bytes() > 0 && overlap(source, target) ? "they overlap. Copy through a scratch buffer" : null;
    }

    private static boolean overlap(Region<?> source, Region<?> target) {
        if (source.memory.root() != target.memory.root()) {
            return false;
        }
        Block a = source.block;
        Block b = target.block;
        if (source.memory == target.memory && sameGrid(a, b)) {
            return IntStream.range(0, 3)
                    .allMatch(d -> Math.abs(a.origin().get(d) - b.origin().get(d))
                            < a.size().get(d));
        }
        long shift = source.memory.offset() - target.memory.offset();
        return shift + a.firstByte() < b.endByte() && b.firstByte() < shift + a.endByte();
    }

    private static boolean sameGrid(Block a, Block b) {
        return a.form() == b.form()
                && a.elementBytes() == b.elementBytes()
                && a.rowLength() == b.rowLength()
                && a.sliceLength() == b.sliceLength();
    }

    /** A range that is copied to or from a rectangle becomes a packed rectangle, counted in bytes. */
    private static Block shapedLike(Block block, Block other) {
        if (block.form() != Block.Form.LINEAR || other.form() != Block.Form.RECTANGLE || block.bytes() == 0) {
            return block;
        }
        long row = other.size().x() * other.elementBytes();
        long slice = row * other.size().y();
        long at = block.firstByte();
        Extent origin = new Extent(at % row, at % slice / row, at / slice);
        return new Block(Block.Form.RECTANGLE, 1, origin, other.size().with(0, row), row, slice);
    }
}
