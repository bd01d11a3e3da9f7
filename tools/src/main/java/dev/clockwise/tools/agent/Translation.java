package dev.clockwise.tools.agent;

import static java.util.Objects.requireNonNull;

import dev.clockwise.error.NoDeviceException;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.NativeLibrary;
import dev.clockwise.profiling.model.Audit;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.CallRecord;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Contents;
import dev.clockwise.trace.Extent;
import dev.clockwise.trace.LaunchShape;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Span;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/** Turns the program's calls into the records that Clockwise's own contexts give a listener. */
final class Translation {
    private final Listener listener;
    private final PendingCommands pending;
    private final Handles handles;
    private final Queues queues = new Queues();
    private final Fingerprints fingerprints = new Fingerprints();
    private final Tallies failures = new Tallies();
    private final Map<Launched, Boolean> launched = new Recent<>();
    private final Map<Long, Boolean> workers = new Recent<>();

    private record Launched(
            long origin, String kernel, @Nullable LaunchShape shape, long device) {}

    Translation(Listener listener, PendingCommands pending) {
        this.listener = listener;
        this.pending = pending;
        this.handles = new Handles(listener);
    }

    Audit audit(long missedCalls) {
        return new Audit(true, failures.entries(), handles.unreleased(), missedCalls);
    }

    void accept(Call call, String site) {
        if (call.function.call != null && isAccounted(call)) {
            listener.callReturned(new CallRecord(call.function.call, call.start, call.end, 1));
        }
        if (call.code != CL.CL_SUCCESS) {
            failures.add(describeFailure(call), site);
            releaseEvent(call);
            return;
        }
        switch (call.function.role) {
            case CREATE -> created(call, site);
            case RETAIN -> handles.retain(call.arguments[0]);
            case RELEASE -> {
                handles.release(call.arguments[0]);
                span(
                        call,
                        call.function == Hooked.RELEASE_EVENT ? Activity.ENQUEUE : Activity.RELEASE,
                        call.function.function,
                        null);
            }
            case BUILD -> built(call, site);
            case PREPARE -> prepared(call);
            case WAIT -> span(call, Activity.WAIT, call.function.function, null);
            case ENQUEUE -> enqueued(call, site);
            case QUERY -> {}
        }
    }

    /** JOCL's threads wait for each transfer, and a driver's come anew with each callback. Neither's time is the program's. */
    private boolean isAccounted(Call call) {
        Thread thread = requireNonNull(call.thread);
        if (!listener.timesHost() || thread.getName().startsWith("AsyncOpThread")) {
            return false;
        }
        if (call.function.role != Hooked.Role.RETAIN
                && call.function.role != Hooked.Role.RELEASE
                && call.function != Hooked.EVENT_PROFILING_INFO) {
            workers.put(thread.threadId(), true);
        }
        return workers.containsKey(thread.threadId());
    }

    private static String describeFailure(Call call) {
        try {
            // JOCL knows the names of the codes.
            NativeLibrary.load();
            return String.valueOf(
                    Codes.exception(call.function.function, call.code).getMessage());
        } catch (NoDeviceException e) {
            return call.function.function + " failed with " + call.code;
        }
    }

    private void created(Call call, String site) {
        ResourceKind kind = requireNonNull(call.function.made);
        boolean isMemory = kind == ResourceKind.BUFFER || kind == ResourceKind.IMAGE;
        Handles.Handle handle = handles.add(call.result, kind, isMemory ? call.bytes : 0, site);
        if (isMemory) {
            call.queue = queues.inContext(call.arguments[0]);
            span(call, Activity.ALLOCATE, call.function.function, fingerprints.of(call));
            return;
        }
        if (kind == ResourceKind.QUEUE) {
            queues.add(call);
        } else if (kind == ResourceKind.KERNEL) {
            Handles.Handle program = handles.at(call.arguments[0]);
            handle.origin = program == null ? 0 : program.origin;
            handle.privateBytes = call.bytes;
        } else {
            handle.origin = call.sample == 0 ? call.start : call.sample;
        }
        span(
                call,
                kind == ResourceKind.PROGRAM || kind == ResourceKind.KERNEL ? Activity.BUILD : Activity.ALLOCATE,
                call.function.function,
                null);
    }

    private void built(Call call, String site) {
        Handles.Handle program = handles.at(call.arguments[0]);
        boolean isKnown = program != null && call.sample != 0;
        span(
                call,
                Activity.BUILD,
                site.isEmpty() ? "a program" : "the program at " + site,
                isKnown
                        ? new Fingerprints.Fingerprint(0, Hashes.mix(requireNonNull(program).origin, call.sample))
                        : null);
    }

    private void prepared(Call call) {
        Handles.Handle kernel = call.function == Hooked.SET_KERNEL_ARG ? handles.at(call.arguments[0]) : null;
        if (kernel != null) {
            int index = call.intArgument(1);
            if (index >= kernel.scalars.length) {
                kernel.scalars = Arrays.copyOf(kernel.scalars, index + 1);
            }
            kernel.scalars[index] = handles.at(call.sample) == null ? call.sample : 0;
        }
        span(call, Activity.ENQUEUE, call.function.function, null);
    }

    private void enqueued(Call call, String site) {
        QueueInfo queue = queues.of(call.queue);
        CommandInfo command = describe(call);
        if (call.programEvent != 0) {
            handles.add(call.programEvent, ResourceKind.EVENT, 0, site);
        }
        boolean first = queue != null && isFirst(call, command, queue) && call.event != 0;
        // A marker has an event only if the program asked for one.
        boolean counts = call.event != 0 || call.weight == 0;
        if (queue != null && counts && listener.commandIssued(command, queue, first)) {
            pending.add(new PendingCommands.Pending(
                    call.driver,
                    call.event,
                    call.programEvent != 0,
                    command,
                    queue,
                    requireNonNull(call.thread),
                    site,
                    call.start,
                    call.end,
                    call.blocks(),
                    first,
                    fingerprints.of(call)));
        } else {
            releaseEvent(call);
        }
        span(call, call.blocks() ? Activity.TRANSFER : Activity.ENQUEUE, command.name(), null);
    }

    private CommandInfo describe(Call call) {
        CommandKind kind = requireNonNull(call.function.command);
        if (kind != CommandKind.KERNEL) {
            return new CommandInfo(kind, kind.name().toLowerCase(Locale.ROOT), null, null, 0, call.bytes, 0);
        }
        String given = Native.textAt(call.text);
        String name = given.isEmpty() ? "kernel" : given;
        long[] range = call.range;
        LaunchShape shape = new LaunchShape(
                call.function == Hooked.TASK ? 1 : call.intArgument(2),
                new Extent(range[0], range[1], range[2]),
                range[3] == 0 ? null : new Extent(range[3], range[4], range[5]));
        Handles.Handle kernel = handles.at(call.arguments[1]);
        return new CommandInfo(
                kind,
                name,
                name,
                shape,
                kernel == null ? 0 : Arrays.hashCode(kernel.scalars),
                0,
                kernel == null ? 0 : kernel.privateBytes);
    }

    private boolean isFirst(Call call, CommandInfo command, QueueInfo queue) {
        if (command.kind() != CommandKind.KERNEL) {
            return false;
        }
        Handles.Handle kernel = handles.at(call.arguments[1]);
        return launched.put(
                        new Launched(
                                kernel == null ? 0 : kernel.origin,
                                command.name(),
                                command.shape(),
                                queue.device().id()),
                        true)
                == null;
    }

    private static void releaseEvent(Call call) {
        if (call.event != 0) {
            call.driver.call(Hooked.RELEASE_EVENT, call.event);
        }
    }

    private void span(Call call, Activity activity, String subject, @Nullable Contents contents) {
        if (isAccounted(call)) {
            listener.spanEnded(new Span(activity, subject, queues.of(call.queue), call.start, call.end, contents));
        }
    }
}
