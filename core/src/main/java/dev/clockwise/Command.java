package dev.clockwise;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.internal.run.Marker;
import dev.clockwise.internal.run.Operation;
import dev.clockwise.internal.run.Order;
import dev.clockwise.internal.run.Ticket;
import dev.clockwise.trace.CommandInfo;
import java.util.Arrays;
import java.util.List;

/**
 * A launch, copy, fill, transfer or marker. It is an immutable value: nothing runs until a {@link Queue} is given it, and it
 * may be enqueued any number of times, on any queue of its context.
 */
@CheckReturnValue
public sealed class Command permits Launch {
    final Order order;

    Command(Operation operation) {
        this(new Order(operation));
    }

    Command(Order order) {
        this.order = order;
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
        return order.name();
    }

    /** Returns what it does and how much it moves. */
    public final CommandInfo info() {
        return order.info();
    }

    /** Returns this command with a label. */
    public Command named(String label) {
        return new Command(labelled(label));
    }

    /** Returns this command, waiting also for events of any queue or context. If one fails, it fails without running. */
    public Command after(Event... events) {
        return new Command(waitingFor(events));
    }

    final Order labelled(String label) {
        if (label.isBlank()) {
            throw new IllegalArgumentException("The label of " + this + " must not be blank");
        }
        return order.named(label);
    }

    final Order waitingFor(Event... events) {
        Ticket[] tickets = new Ticket[events.length];
        Arrays.setAll(tickets, i -> events[i].ticket);
        return order.after(List.of(tickets));
    }

    @Override
    public final String toString() {
        return order.operation().toString();
    }
}
