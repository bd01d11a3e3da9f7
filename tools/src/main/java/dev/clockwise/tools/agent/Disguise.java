package dev.clockwise.tools.agent;

import java.util.function.LongPredicate;
import org.jocl.CL;

/** Turns timestamps on, and answers the program's questions as if the agent had not done so and held no events. */
final class Disguise {
    private static final int QUEUE_PROPERTIES_ARRAY = 0x1098;
    private static final int BITS = 12;
    private static final int MOST_WORDS = 13;
    private static final int PAIR_BYTES = 2 * Long.BYTES;

    private final Backlog backlog;
    private final LongPredicate holdsEvent;

    // An open table by the queue's address. An entry stays, since events outlive their queue, until the address is used
    // again.
    private final long[] queues = new long[1 << BITS];
    private final boolean[] changed = new boolean[1 << BITS];
    private final int[] wordCounts = new int[1 << BITS];
    private final long[] words = new long[MOST_WORDS << BITS];
    private int entries;

    Disguise(Backlog backlog, LongPredicate holdsEvent) {
        this.backlog = backlog;
        this.holdsEvent = holdsEvent;
    }

    /** Makes the call in the program's stead. */
    long forward(Call call) {
        return switch (call.function) {
            case CREATE_QUEUE, CREATE_QUEUE_WITH_PROPERTIES -> createQueue(call);
            case EVENT_PROFILING_INFO ->
                !call.driver.stampsUnasked
                                && isChanged(call.number(
                                        Hooked.EVENT_INFO.slot, call.arguments[0], CL.CL_EVENT_COMMAND_QUEUE))
                        ? CL.CL_PROFILING_INFO_NOT_AVAILABLE
                        : call.forward();
            case CONTEXT_INFO, QUEUE_INFO, MEMORY_INFO, KERNEL_INFO, EVENT_INFO -> query(call);
            default -> call.forward();
        };
    }

    /** The program's own request is made first, so that it fails exactly where it would have. */
    private long createQueue(Call call) {
        long plain = call.forward();
        if (plain == 0) {
            return 0;
        }
        long given = call.arguments[2];
        boolean listed = call.function == Hooked.CREATE_QUEUE_WITH_PROPERTIES;
        int count = listed ? wordCount(given) : 0;
        long wanted = listed ? listWithProfiling(given, count, call.text) : given | CL.CL_QUEUE_PROFILING_ENABLE;
        long timed = wanted == given
                ? 0
                : Native.call(
                        call.driver.original(call.function.slot),
                        call.arguments[0],
                        call.arguments[1],
                        wanted,
                        0,
                        0,
                        0);
        if (timed != 0 && !hasRoomFor(timed)) {
            call.driver.call(Hooked.RELEASE_QUEUE, timed);
            timed = 0;
        }
        if (timed == 0) {
            remember(plain, false, 0, 0);
            return plain;
        }
        probeOnce(call, plain);
        call.driver.call(Hooked.RELEASE_QUEUE, plain);
        remember(timed, true, given, count);
        return timed;
    }

    /** Learns whether the driver gives timestamps that were not asked for, as rusticl does. A program may rely on that. */
    private static void probeOnce(Call call, long plainQueue) {
        DispatchTable driver = call.driver;
        if (driver.isProbed || !driver.has(Hooked.MARKER)) {
            return;
        }
        driver.isProbed = true;
        if ((int) Native.call(driver.original(Hooked.MARKER.slot), plainQueue, 0, 0, call.scratch, 0, 0)
                == CL.CL_SUCCESS) {
            long event = Native.longAt(call.scratch);
            driver.call(Hooked.FINISH, plainQueue);
            driver.stampsUnasked = (int) Native.call(
                            driver.original(Hooked.EVENT_PROFILING_INFO.slot),
                            event,
                            CL.CL_PROFILING_COMMAND_END,
                            Long.BYTES,
                            call.scratch,
                            0,
                            0)
                    == CL.CL_SUCCESS;
            driver.call(Hooked.RELEASE_EVENT, event);
        }
    }

    /** Counts a list of properties with its closing 0. */
    private static int wordCount(long list) {
        int count = 0;
        while (list != 0 && Native.longAt(list + (long) count * Long.BYTES) != 0) {
            count += 2;
        }
        return list == 0 ? 0 : count + 1;
    }

    /** Returns a copy at {@code into} that asks for timestamps, or the list itself if it does or is too long. */
    private static long listWithProfiling(long list, int count, long into) {
        if (count > MOST_WORDS) {
            return list;
        }
        long flags = 0;
        long next = into;
        for (int pair = 0; pair < count / 2; pair++) {
            long name = Native.longAt(list + (long) pair * PAIR_BYTES);
            long value = Native.longAt(list + (long) pair * PAIR_BYTES + Long.BYTES);
            if (name == CL.CL_QUEUE_PROPERTIES) {
                flags = value;
            } else {
                next = putPair(next, name, value);
            }
        }
        Native.putLong(putPair(next, CL.CL_QUEUE_PROPERTIES, flags | CL.CL_QUEUE_PROFILING_ENABLE), 0);
        return (flags & CL.CL_QUEUE_PROFILING_ENABLE) == 0 ? into : list;
    }

    private static long putPair(long address, long name, long value) {
        Native.putLong(address, name);
        Native.putLong(address + Long.BYTES, value);
        return address + PAIR_BYTES;
    }

    private long query(Call call) {
        long handle = call.arguments[0];
        long value = call.arguments[3];
        int name = call.intArgument(1);
        if (name == QUEUE_PROPERTIES_ARRAY && call.function == Hooked.QUEUE_INFO && isChanged(handle)) {
            return givenProperties(call);
        }
        if (isReferenceCount(name)) {
            backlog.settle();
        }
        int code = (int) call.forward();
        if (code == CL.CL_SUCCESS && value != 0) {
            if (name == CL.CL_QUEUE_PROPERTIES && isChanged(handle)) {
                Native.putLong(value, Native.longAt(value) & ~CL.CL_QUEUE_PROFILING_ENABLE);
            } else if (name == CL.CL_EVENT_REFERENCE_COUNT && holdsEvent.test(handle)) {
                Native.putInt(value, Native.intAt(value) - 1);
            }
        }
        return code;
    }

    private static boolean isReferenceCount(int name) {
        return name == CL.CL_EVENT_REFERENCE_COUNT
                || name == CL.CL_QUEUE_REFERENCE_COUNT
                || name == CL.CL_CONTEXT_REFERENCE_COUNT
                || name == CL.CL_MEM_REFERENCE_COUNT
                || name == CL.CL_KERNEL_REFERENCE_COUNT;
    }

    private synchronized int givenProperties(Call call) {
        int slot = slotOf(call.arguments[0]);
        long bytes = (long) wordCounts[slot] * Long.BYTES;
        long value = call.arguments[3];
        boolean isKnown = (int) Native.call(
                        call.driver.original(call.function.slot),
                        call.arguments[0],
                        QUEUE_PROPERTIES_ARRAY,
                        0,
                        0,
                        call.scratch,
                        0)
                == CL.CL_SUCCESS;
        if (!isKnown || (value != 0 && call.arguments[2] < bytes)) {
            return CL.CL_INVALID_VALUE;
        }
        for (int word = 0; value != 0 && word < wordCounts[slot]; word++) {
            Native.putLong(value + (long) word * Long.BYTES, words[slot * MOST_WORDS + word]);
        }
        if (call.arguments[4] != 0) {
            Native.putLong(call.arguments[4], bytes);
        }
        return CL.CL_SUCCESS;
    }

    private synchronized boolean hasRoomFor(long queue) {
        return entries < queues.length / 2 || queues[slotOf(queue)] != 0;
    }

    private synchronized boolean isChanged(long queue) {
        return changed[slotOf(queue)];
    }

    private synchronized void remember(long queue, boolean isChanged, long list, int count) {
        int slot = slotOf(queue);
        changed[slot] = isChanged;
        if (isChanged) {
            entries += queues[slot] == 0 ? 1 : 0;
            queues[slot] = queue;
            wordCounts[slot] = count;
            for (int word = 0; word < count; word++) {
                words[slot * MOST_WORDS + word] = Native.longAt(list + (long) word * Long.BYTES);
            }
        }
    }

    private int slotOf(long queue) {
        int slot = Hashes.slot(queue, BITS);
        while (queues[slot] != 0 && queues[slot] != queue) {
            slot = (slot + 1) % queues.length;
        }
        return slot;
    }
}
