package dev.clockwise.internal.run;

import dev.clockwise.trace.CommandInfo;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An operation with its label and what it waits for. */
public final class Order {
    final Operation operation;
    final String name;
    final List<Ticket> after;
    // Racy on purpose: the value is immutable and the same for all.
    private @Nullable CommandInfo info;

    public Order(Operation operation) {
        this(operation, operation.defaultName(), List.of());
    }

    private Order(Operation operation, String name, List<Ticket> after) {
        this.operation = operation;
        this.name = name;
        this.after = after;
    }

    public Operation operation() {
        return operation;
    }

    public String name() {
        return name;
    }

    public Order named(String label) {
        return new Order(operation, label, after);
    }

    public Order doing(Operation other) {
        return new Order(other, name, after);
    }

    public Order after(List<Ticket> more) {
        return new Order(
                operation,
                name,
                after.isEmpty()
                        ? more
                        : Stream.concat(after.stream(), more.stream()).toList());
    }

    public CommandInfo info() {
        CommandInfo known = info;
        if (known == null) {
            known = operation.describe(name);
            info = known;
        }
        return known;
    }
}
