package dev.clockwise.tools.agent;

import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.ResourceKind;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jocl.CL;

/**
 * Stands between the loader and the drivers, and notes each call in the {@link Backlog}.
 *
 * <p>Bindings call OpenCL while they pin a Java array, and the Serial and Parallel collectors wait for every pin to end. A hook
 * that allocated could wait for such a collection, and so for itself. Nothing that a hook runs may therefore allocate, or wait
 * without limit for a thread that does.
 */
@SuppressWarnings("restricted")
final class Hooks {
    /** The JVM compiles a method handle anew, and allocates, at its 128th call. */
    private static final int REHEARSALS = 140;

    private final DispatchTable[] drivers;
    private final Backlog backlog;
    private final Disguise disguise;
    private final Sampling sampling;
    private final SiteFinder sites = new SiteFinder();
    private final Capture capture = new Capture();
    private volatile boolean findsSites;

    Hooks(List<DispatchTable> drivers, Backlog backlog, Disguise disguise, Sampling sampling) {
        this.sampling = sampling;
        this.drivers = drivers.toArray(DispatchTable[]::new);
        this.backlog = backlog;
        this.disguise = disguise;
    }

    /** Returns the native entry of each hook, after running it on an idle driver until all that it needs is linked. */
    Map<Hooked, MemorySegment> link(DispatchTable idle) throws ReflectiveOperationException {
        MethodType type = Native.WIDEST.toMethodType().insertParameterTypes(0, Hooked.class);
        MethodHandle enter = MethodHandles.lookup().bind(this, "enter", type);
        Map<Hooked, MemorySegment> entries = new EnumMap<>(Hooked.class);
        for (Hooked function : Hooked.ALL) {
            MemorySegment entry =
                    Linker.nativeLinker().upcallStub(enter.bindTo(function), Native.WIDEST, Arena.global());
            for (int i = 0; i < REHEARSALS; i++) {
                Native.call(entry, idle.address, function == Hooked.WAIT_FOR_EVENTS ? idle.address : 0, 0, 0, 0, 0);
                while (backlog.size() > 0) {
                    backlog.giveBack(backlog.take());
                }
            }
            entries.put(function, entry);
        }
        long scratch = Native.reserve(Long.BYTES + 1);
        Native.putInt(scratch, (int) Hashes.ofMemory(0, scratch, Long.BYTES + 1));
        Native.nap();
        sites.start();
        sites.sometimes(0);
        findsSites = true;
        return entries;
    }

    @SuppressWarnings("UnusedMethod") // the driver's table calls it
    private long enter(
            Hooked function,
            long a,
            long b,
            long c,
            long d,
            long e,
            long f,
            long g,
            long h,
            long i,
            long j,
            long k,
            long l,
            long m,
            long n) {
        DispatchTable driver = driverOf(function == Hooked.WAIT_FOR_EVENTS ? Native.longAt(b) : a);
        Call call = backlog.borrow();
        if (call == null) {
            return Native.call(driver.original(function.slot), a, b, c, d, e, f, g, h, i, j, k, l, m, n);
        }
        call.begin(function, driver);
        long[] arguments = call.arguments;
        arguments[0] = a;
        arguments[1] = b;
        arguments[2] = c;
        arguments[3] = d;
        arguments[4] = e;
        arguments[5] = f;
        arguments[6] = g;
        arguments[7] = h;
        arguments[8] = i;
        arguments[9] = j;
        arguments[10] = k;
        arguments[11] = l;
        arguments[12] = m;
        arguments[13] = n;
        forward(call);
        long result = call.result;
        boolean noted = false;
        try {
            noted = function.role != Hooked.Role.QUERY && note(call);
        } catch (RuntimeException | Error thrown) {
            // The driver has done its work, and an exception that left the hook would end the JVM.
            backlog.noteMissed();
        }
        if (!noted) {
            backlog.giveBack(call);
        }
        return result;
    }

    /** The loader came here through the handle's table, so that is one of them. */
    private DispatchTable driverOf(long handle) {
        long table = DispatchTable.addressOf(handle);
        int index = drivers.length - 1;
        while (index > 0 && drivers[index].address != table) {
            index--;
        }
        return drivers[index];
    }

    private void forward(Call call) {
        Hooked function = call.function;
        long[] arguments = call.arguments;
        if (function.role == Hooked.Role.ENQUEUE) {
            call.queue = arguments[0];
            call.shapeKey = shapeOf(call);
            call.weight = sampling.weight(call.shapeKey);
            if (call.weight > 0 && arguments[function.eventAt] == 0 && function.command != CommandKind.MARKER) {
                arguments[function.eventAt] = call.eventOut;
            }
        }
        if (function.errorAt != Hooked.NOWHERE && arguments[function.errorAt] == 0) {
            arguments[function.errorAt] = call.errorOut;
        }
        Native.putLong(call.eventOut, 0);
        if (function.role == Hooked.Role.ENQUEUE
                || function.role == Hooked.Role.CREATE
                || function.role == Hooked.Role.WAIT
                || function.role == Hooked.Role.BUILD) {
            findSite(call, subjectOf(call));
        }
        call.start = System.nanoTime();
        call.result = disguise.forward(call);
        call.end = System.nanoTime();
        call.code = function.errorAt == Hooked.NOWHERE ? (int) call.result : Native.intAt(arguments[function.errorAt]);
    }

    /** Returns the argument that best tells one line from another that calls the same function. */
    private static long subjectOf(Call call) {
        if (call.function.command == CommandKind.KERNEL) {
            return call.arguments[1] + (asksForEvent(call) ? 1 : 0);
        }
        int sizeAt = call.function == Hooked.CREATE_BUFFER ? 2 : call.function.size.bytesAt();
        return sizeAt == Hooked.NOWHERE ? 0 : call.arguments[sizeAt];
    }

    private static boolean asksForEvent(Call call) {
        long event = call.function.eventAt == Hooked.NOWHERE ? 0 : call.arguments[call.function.eventAt];
        return event != 0 && event != call.eventOut;
    }

    private static long shapeOf(Call call) {
        long key = Hashes.mix(Hashes.mix(call.function.slot, call.queue), subjectOf(call));
        if (call.function != Hooked.LAUNCH) {
            return key;
        }
        long bytes = (long) Math.clamp(call.intArgument(2), 0, 3) * Long.BYTES;
        long global = call.arguments[4];
        long group = call.arguments[5];
        return Hashes.ofMemory(Hashes.ofMemory(key, global, global == 0 ? 0 : bytes), group, group == 0 ? 0 : bytes);
    }

    private void findSite(Call call, long subject) {
        call.siteKey = Hashes.mix(Hashes.mix(0, call.function.slot), subject);
        call.site = findsSites ? sites.sometimes(call.siteKey) : null;
    }

    /** Returns whether the backlog now has the call. */
    private boolean note(Call call) {
        call.event = Native.longAt(call.eventOut);
        boolean holdsQueue = call.code == CL.CL_SUCCESS && call.function.made == ResourceKind.QUEUE;
        if (call.code != CL.CL_SUCCESS) {
            findSite(call, call.code);
        } else {
            capture.of(call);
            call.programEvent = asksForEvent(call) ? Native.longAt(call.arguments[call.function.eventAt]) : 0;
            if (call.programEvent != 0 && call.weight > 0) {
                call.event = call.programEvent;
                call.driver.call(Hooked.RETAIN_EVENT, call.event);
            } else if (holdsQueue) {
                call.driver.call(Hooked.RETAIN_QUEUE, call.result);
            }
        }
        if (backlog.add(call)) {
            return true;
        }
        if (call.event != 0) {
            call.driver.call(Hooked.RELEASE_EVENT, call.event);
        } else if (holdsQueue) {
            call.driver.call(Hooked.RELEASE_QUEUE, call.result);
        }
        return false;
    }
}
