package dev.clockwise.internal.queue;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.error.ClException;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.ContextCalls;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.memory.Allocator;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.internal.util.Polling;
import dev.clockwise.trace.DeviceType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jocl.cl_command_queue;

/** The queues and user events of one context, with the threads that serve them. */
public final class ContextQueues {
    final NativeContext context;
    final Allocator allocator;
    final CompletionPoller poller;
    private final List<CommandQueue> queues = new CopyOnWriteArrayList<>();
    private final List<CommandQueue> ownQueues = new CopyOnWriteArrayList<>();
    private final AtomicInteger builds = new AtomicInteger();

    /** Those of freed queues too, until their threads are gone. */
    @GuardedBy("context.lock")
    private final List<Worker> runners = new ArrayList<>();

    private final Set<UserCompletion> userEvents = ConcurrentHashMap.newKeySet();

    public ContextQueues(NativeContext context, Allocator allocator) {
        this.context = context;
        this.allocator = allocator;
        this.poller = new CompletionPoller(context);
    }

    /** Has the JVM's exit wait a little for this context's work, until it is closed. */
    public void guardExit() {
        ExitHook.watch(this);
    }

    public CommandQueue create(DeviceSpec device, boolean inOrder, String name) {
        return context.whileOpen(() -> make(device, inOrder, name, false));
    }

    private CommandQueue make(DeviceSpec device, boolean inOrder, String name, boolean internal) {
        ContextCalls.QueueFacts facts = new ContextCalls.QueueFacts(device, inOrder, true);
        return open(QueueHandles.create(context, device, inOrder), facts, name, internal);
    }

    /** Takes a reference to a queue of the application's. */
    public CommandQueue adopt(cl_command_queue raw, String name) {
        ContextCalls calls = context.driver().contexts();
        return context.whileOpen(() -> {
            ContextCalls.QueueFacts facts = calls.describe(context.handle(), raw);
            CommandQueue adopted = open(QueueHandles.only(context.driver(), calls.adopt(raw)), facts, name, false);
            adopted.queue.markShared();
            return adopted;
        });
    }

    /** Returns the queue on which Clockwise does one job for itself, where that waits for none of the user's work. */
    public CommandQueue own(String job, DeviceSpec device, boolean inOrder) {
        return context.atomically(() -> {
            context.requireOpen();
            for (CommandQueue own : ownQueues) {
                if (own.info().name().equals(job) && own.device().isSameDevice(device)) {
                    return own;
                }
            }
            ownQueues.add(make(device, inOrder, job, true));
            return ownQueues.getLast();
        });
    }

    private CommandQueue open(QueueHandles handles, ContextCalls.QueueFacts facts, String name, boolean internal) {
        NativeQueue queue = new NativeQueue(context, handles, facts, name, internal, this::forget);
        CommandQueue made = new CommandQueue(this, Resource.register(queue));
        synchronized (context.lock) {
            queues.add(made);
            runners.add(made.runner);
        }
        return made;
    }

    private void forget(NativeQueue freed) {
        synchronized (context.lock) {
            queues.stream().filter(queue -> queue.queue == freed).forEach(queue -> queue.runner.stop());
            queues.removeIf(queue -> queue.queue == freed);
            runners.removeIf(Worker::isGone);
        }
    }

    public UserCompletion userEvent() {
        return context.atomically(() -> {
            context.requireOpen();
            UserCompletion event = new UserCompletion(poller);
            userEvents.add(event);
            event.ended.then(() -> userEvents.remove(event));
            return event;
        });
    }

    /** Returns the memory's handle for the application's own calls, once the work that it cannot know of has ended. */
    public Handle.Memory share(Allocation memory) {
        List<Submission> pending = memory.use(() -> {
            if (memory.isEmpty()) {
                throw new IllegalStateException(
                        memory + " is empty, and so has no cl_mem; pass a null pointer instead");
            }
            memory.neverLendAgain();
            return memory.fences().stream().map(Dispatcher::workOf).toList();
        });
        for (Submission work : pending) {
            work.join(Deadline.NEVER);
            work.throwIfFailed();
        }
        return memory.handle();
    }

    /** Runs a build, which keeps the context from closing and the JVM from exiting under the compiler. */
    public <T> T building(Supplier<T> build) {
        builds.incrementAndGet();
        try {
            return context.whileOpen(build);
        } finally {
            builds.decrementAndGet();
        }
    }

    /** Collects what has ended on every queue, without waiting. */
    public void collectEnded() {
        try {
            queues.forEach(queue -> queue.issued.look(null));
        } catch (Error e) {
            context.breakdown = e;
            throw e;
        }
    }

    /** Clearings and unmaps have nobody else to collect them. */
    void collectOwnWork() {
        for (CommandQueue own : ownQueues) {
            own.issued.look(null);
        }
    }

    /** Waits for the builds and kernels of CPU drivers, until the deadline. */
    void awaitCpuWork(Deadline deadline) {
        for (CommandQueue queue : queues) {
            if (queue.device().info().type() == DeviceType.CPU && !queue.queue.isIdle()) {
                queue.drain(deadline);
            }
        }
        Polling.until(() -> builds.get() == 0 || deadline.isOver());
    }

    /** Closes the whole context. {@code endOtherThreads} is called once no transfer can be running. */
    public void closeContext(Runnable endOtherThreads) {
        context.close(this::finishAll, () -> {
            List<Worker> all;
            synchronized (context.lock) {
                all = List.copyOf(runners);
            }
            all.forEach(Worker::stopAndJoin);
            poller.close();
            endOtherThreads.run();
            ExitHook.forget(this);
        });
    }

    private void finishAll(Failures failures) {
        context.atomically(() -> {
            userEvents.forEach(event -> event.fail("its context was closed", null));
            queues.forEach(queue -> queue.held.failThoseHeldByOtherContexts());
            return this;
        });
        for (CommandQueue queue : queues) {
            try {
                queue.finishBy(Deadline.NEVER);
            } catch (ClException e) {
                // Whoever failed a user event, or closed the context over an open one, knows already.
                if (e.code() != Codes.DEPENDENCY_FAILED) {
                    failures.add(e);
                }
            }
        }
    }
}
