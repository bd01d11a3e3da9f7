package dev.clockwise.tools.agent;

import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.ResourceKind;
import org.jocl.CL;

/** Copies what a successful call pointed at, while its pointers and handles are still good. */
final class Capture {
    private static final int PLACES = 16;
    private static final int PLACE_BYTES = 32;

    /** Larger data is hashed whole only once a sample of its size has come twice. */
    private static final long CHEAP_BYTES = 1 << 20;

    private static final int CHECKS = 8;
    private static final int PITCHES_IN_DESCRIPTOR = 40;

    private final Counters readsInto = new Counters();
    private final Counters samples = new Counters();
    private final Counters repeatsBySize = new Counters();
    private final Counters checksBySize = new Counters();

    void of(Call call) {
        long[] given = call.arguments;
        switch (call.function) {
            case LAUNCH, TASK -> launch(call);
            case CREATE_KERNEL -> call.bytes = privateBytes(call);
            case CREATE_PROGRAM_WITH_SOURCE -> call.sample = source(call);
            case BUILD_PROGRAM -> call.sample = build(call);
            case SET_KERNEL_ARG -> argument(call);
            case FINISH, FLUSH -> call.queue = given[0];
            case WAIT_FOR_EVENTS ->
                call.queue = call.intArgument(0) == 1
                        ? call.number(Hooked.EVENT_INFO.slot, Native.longAt(given[1]), CL.CL_EVENT_COMMAND_QUEUE)
                        : 0;
            case CREATE_BUFFER, CREATE_BUFFER_WITH_PROPERTIES ->
                newMemory(call, given[call.function.errorAt - 2], true);
            default -> {
                if (call.function.made == ResourceKind.IMAGE) {
                    newImage(call);
                } else if (call.function.command != null) {
                    transfer(call);
                }
            }
        }
    }

    private static void launch(Call call) {
        int dimensions = call.function == Hooked.TASK ? 0 : call.intArgument(2);
        long global = call.arguments[4];
        long group = call.arguments[5];
        for (int i = 0; i < 3; i++) {
            long offset = (long) i * Long.BYTES;
            call.range[i] = i >= dimensions ? 1 : global == 0 ? 0 : Native.longAt(global + offset);
            call.range[3 + i] = i >= dimensions ? 1 : group == 0 ? 0 : Native.longAt(group + offset);
        }
        call.driver.text(
                Hooked.KERNEL_INFO.slot, call.arguments[1], CL.CL_KERNEL_FUNCTION_NAME, call.text, Call.TEXT_BYTES);
    }

    /** The driver tells only if the kernel's program has one device. */
    private static long privateBytes(Call call) {
        Native.putLong(call.scratch, 0);
        Native.call(
                call.driver.original(DispatchTable.KERNEL_GROUP_INFO),
                call.result,
                0,
                CL.CL_KERNEL_PRIVATE_MEM_SIZE,
                Long.BYTES,
                call.scratch,
                0);
        return Native.longAt(call.scratch);
    }

    private static long source(Call call) {
        long hash = call.arguments[0];
        long lengths = call.arguments[3];
        for (long i = 0; i < call.intArgument(1); i++) {
            long text = Native.longAt(call.arguments[2] + i * Long.BYTES);
            long length = lengths == 0 ? 0 : Native.longAt(lengths + i * Long.BYTES);
            hash = Hashes.ofMemory(hash, text, length == 0 ? Native.length(text) : length);
        }
        return hash;
    }

    private static long build(Call call) {
        long devices = call.arguments[2];
        long options = call.arguments[3];
        return Hashes.ofMemory(
                Hashes.ofMemory(1, options, Native.length(options)),
                devices,
                devices == 0 ? 0 : (long) call.intArgument(1) * Long.BYTES);
    }

    /** A value of a handle's size is kept as it is, so that it can be told from a scalar. */
    private static void argument(Call call) {
        long bytes = call.arguments[2];
        long value = call.arguments[3];
        call.sample =
                value == 0 ? bytes : bytes == Long.BYTES ? Native.longAt(value) : Hashes.ofMemory(1, value, bytes);
    }

    private void newMemory(Call call, long bytes, boolean isPacked) {
        boolean hasProperties = call.function == Hooked.CREATE_BUFFER_WITH_PROPERTIES
                || call.function == Hooked.CREATE_IMAGE_WITH_PROPERTIES;
        call.bytes = bytes;
        if (isPacked && (call.arguments[hasProperties ? 2 : 1] & CL.CL_MEM_COPY_HOST_PTR) != 0) {
            hash(call, call.arguments[call.function.errorAt - 1]);
        }
    }

    /** A driver may echo whatever the program left in the sizes that the image's type does not use. */
    private void newImage(Call call) {
        long image = call.result;
        long type = call.number(Hooked.MEMORY_INFO.slot, image, CL.CL_MEM_TYPE);
        boolean isSolid = type == CL.CL_MEM_OBJECT_IMAGE3D;
        boolean isArray = type == CL.CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL.CL_MEM_OBJECT_IMAGE2D_ARRAY;
        boolean hasRows = isSolid || type == CL.CL_MEM_OBJECT_IMAGE2D || type == CL.CL_MEM_OBJECT_IMAGE2D_ARRAY;
        long row = imageInfo(call, image, CL.CL_IMAGE_ELEMENT_SIZE) * imageInfo(call, image, CL.CL_IMAGE_WIDTH);
        long slice = row * (hasRows ? imageInfo(call, image, CL.CL_IMAGE_HEIGHT) : 1);
        long slices = isSolid
                ? imageInfo(call, image, CL.CL_IMAGE_DEPTH)
                : isArray ? imageInfo(call, image, CL.CL_IMAGE_ARRAY_SIZE) : 1;
        long[] given = call.arguments;
        boolean isPacked = switch (call.function) {
            case CREATE_IMAGE_2D -> isTight(given[5], row);
            case CREATE_IMAGE_3D -> isTight(given[6], row) && isTight(given[7], slice);
            default -> {
                long pitches = given[call.function.errorAt - 2] + PITCHES_IN_DESCRIPTOR;
                yield slice > 0
                        && isTight(Native.longAt(pitches), row)
                        && isTight(Native.longAt(pitches + Long.BYTES), slice);
            }
        };
        newMemory(call, slice * slices, isPacked);
    }

    private static boolean isTight(long pitch, long bytes) {
        return pitch == 0 || pitch == bytes;
    }

    private static long imageInfo(Call call, long image, int name) {
        return call.number(DispatchTable.IMAGE_INFO, image, name);
    }

    private void transfer(Call call) {
        Hooked.Size size = call.function.size;
        long[] given = call.arguments;
        if (size.bytesAt() != Hooked.NOWHERE) {
            call.bytes = given[size.bytesAt()];
            hashIfSettled(call, given[5]);
        } else if (size.regionAt() != Hooked.NOWHERE && given[size.regionAt()] != 0) {
            long region = given[size.regionAt()];
            boolean isImage = size.imageAt() != Hooked.NOWHERE;
            long row = Native.longAt(region)
                    * (isImage ? imageInfo(call, given[size.imageAt()], CL.CL_IMAGE_ELEMENT_SIZE) : 1);
            long slice = row * Native.longAt(region + Long.BYTES);
            call.bytes = slice * Native.longAt(region + 2L * Long.BYTES);
            if (isImage && isTight(given[5], row) && isTight(given[6], slice)) {
                hashIfSettled(call, given[7]);
            }
        }
    }

    /** Memory that a read has yet to fill, or that a write will read only after other commands, does not hold the data yet. */
    private void hashIfSettled(Call call, long data) {
        CommandKind kind = call.function.command;
        if (kind == CommandKind.READ && !call.blocks()) {
            readsInto.add(data);
        } else if (kind == CommandKind.READ || kind == CommandKind.WRITE) {
            boolean hasWaitList = call.intArgument(call.function.eventAt - 2) != 0;
            if (call.blocks() || (!hasWaitList && readsInto.get(data) == 0)) {
                hash(call, data);
            }
        }
    }

    private void hash(Call call, long data) {
        long bytes = call.bytes;
        if (data == 0 || bytes == 0) {
            return;
        }
        call.sample = sample(data, bytes);
        if (samples.add(call.sample) > 1) {
            repeatsBySize.add(bytes);
        }
        if (bytes <= CHEAP_BYTES || repeatsBySize.get(bytes) > 0) {
            // Later ones come in pairs, as a read and its write do.
            long count = checksBySize.add(bytes);
            if (count <= CHECKS || Long.bitCount(count / 2) == 1) {
                call.checksum = Hashes.ofMemory(bytes, data, bytes);
            }
        }
    }

    /** Zeros look like any other zeros, so uniform data matches only at the same address. */
    private static long sample(long data, long bytes) {
        long width = Math.min(bytes, PLACE_BYTES);
        long first = Hashes.ofMemory(0, data, width);
        long hash = Hashes.mix(bytes, first);
        boolean uniform = true;
        for (int place = 1; place < PLACES && bytes > width; place++) {
            long part = Hashes.ofMemory(0, data + ((place * (bytes - width) / (PLACES - 1)) & -Long.BYTES), width);
            uniform &= part == first;
            hash = Hashes.mix(hash, part);
        }
        return uniform ? Hashes.mix(hash, data) : hash;
    }
}
