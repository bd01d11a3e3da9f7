package dev.clockwise.internal.driver;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.util.Daemons;
import dev.clockwise.internal.util.Polling;
import dev.clockwise.trace.ClCall;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * Keeps PoCL-Remote from corrupting the stacks of Java threads. It puts a request on the caller's stack, and when the
 * reply is quick, its writing thread stores a timestamp there after the call has returned. So a call that may talk to a
 * server is made deep down in the stack of another thread, which then rests.
 *
 * <p>Once one server is lost, calls to it never return, and nor do those to the others, which are its peers. So the
 * caller then gives up, and no more calls are made.
 */
record RemoteCalls(Gate gate, List<DeviceSpec> peers) implements Gate {
    /** More than anything else that those threads run. */
    private static final int FRAMES = 4000;

    private static final long REST_NANOS = 100_000_000;
    private static final Executor THREADS = Executors.newCachedThreadPool(body -> Daemons.thread("remote", body));

    static Gate around(Gate gate, List<DeviceSpec> devices) {
        Stream<DeviceSpec> all = Stream.concat(devices.stream(), Discovery.shared().devices().stream());
        return new RemoteCalls(
                gate, all.filter(device -> device.quirks().remote()).distinct().toList());
    }

    @Override
    public int pass(ClCall call, IntSupplier body) {
        return isLocal(call) ? gate.pass(call, body) : apart(() -> gate.pass(call, body));
    }

    /** Host memory need not be held: a remote device is given only Clockwise's own. */
    @Override
    public int invoke(ClCall call, MemorySegment held, long... arguments) {
        return isLocal(call)
                ? gate.invoke(call, held, arguments)
                : apart(() -> gate.invoke(call, MemorySegment.NULL, arguments));
    }

    /** A status is local, but one that is polled must tell of a loss. */
    private boolean isLocal(ClCall call) {
        if (call == ClCall.GET_EVENT_INFO) {
            requireServers();
        }
        return call.name().startsWith("GET_") || call == ClCall.SET_KERNEL_ARG;
    }

    private int apart(IntSupplier call) {
        requireServers();
        FutureTask<Integer> task = new FutureTask<>(() -> below(FRAMES, call));
        THREADS.execute(() -> {
            task.run();
            long end = System.nanoTime() + REST_NANOS;
            for (long left = REST_NANOS; left > 0; left = end - System.nanoTime()) {
                LockSupport.parkNanos(left);
            }
        });
        Polling.until(() -> {
            if (!task.isDone()) {
                requireServers();
            }
            return task.isDone();
        });
        return Daemons.resultOf(task);
    }

    private void requireServers() {
        for (DeviceSpec peer : peers) {
            if (!new DeviceCalls(new Driver(gate)).isAvailable(peer)) {
                throw new ClException(
                        Codes.DEVICE_LOST, "The server of " + peer.info().name() + " is lost", null);
            }
        }
    }

    private static int below(int frames, IntSupplier call) {
        return frames == 0 ? call.getAsInt() : below(frames - 1, call);
    }
}
