package dev.clockwise;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.internal.queue.CommandSpec;
import dev.clockwise.internal.queue.Completion;
import dev.clockwise.internal.queue.Marker;
import dev.clockwise.internal.queue.Operation;
import dev.clockwise.trace.CommandInfo;
import java.util.Arrays;
import java.util.List;

/**
 * A launch, copy, fill, transfer or marker. It is an immutable value: nothing runs until a {@link Queue} is given it, and it
 * may be enqueued any number of times, on any queue of its context.
 */
@CheckReturnValue
public sealed class Command permits Launch {
    final CommandSpec spec;

    Command(Operation operation) {
        this(new CommandSpec(operation));
    }

    Command(CommandSpec spec) {
        this.spec = spec;
    }

    /** Returns a command that completes when all before it on its queue have, and all that it is {@link #after}. */
    public static Command marker() {
        return new Command(Marker.MARKER);
    }

    /** Returns a marker that later commands wait for, even on an out-of-order queue. */
    public static Command barrier() {
        return new Command(Marker.BARRIER);
    }

    /** Returns the name under which it is profiled: its label, its kernel's name, or a word such as {@code copy}. */
    public final String name() {
        return spec.name();
    }

    /** Returns what it does and how much it moves. */
    public final CommandInfo info() {
        return spec.info();
    }

    /** Returns this command with a label. */
    public Command named(String label) {
        return new Command(labelled(label));
    }

    /** Returns this command, waiting also for events of any queue or context. If one fails, it fails without running. */
    public Command after(Event... events) {
        return new Command(waitingFor(events));
    }

    final CommandSpec labelled(String label) {
        if (label.isBlank()) {
            throw new IllegalArgumentException("The label of " + this + " must not be blank");
        }
        return spec.named(label);
    }

    final CommandSpec waitingFor(Event... events) {
        Completion[] completions = new Completion[events.length];
        Arrays.setAll(completions, i -> events[i].completion);
        return spec.after(List.of(completions));
    }

    @Override
    public final String toString() {
        return spec.operation().toString();
    }
}
