package dev.clockwise.internal.run;

import dev.clockwise.trace.CommandInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation with its label and what it waits for. */
public final class Order {
    final Operation operation;
    final String name;
    private final Dependencies dependencies;
    // Racy on purpose: the value is immutable and the same for all.
    private @Nullable CommandInfo info;

    public Order(Operation operation) {
        this(operation, operation.defaultName(), Dependencies.NONE);
    }

    private Order(Operation operation, String name, Dependencies dependencies) {
        this.operation = operation;
        this.name = name;
        this.dependencies = dependencies;
    }

    public Operation operation() {
        return operation;
    }

    public String name() {
        return name;
    }

    public Order named(String label) {
        return new Order(operation, label, dependencies);
    }

    public Order doing(Operation other) {
        return new Order(other, name, dependencies);
    }

    public Order after(List<Ticket> more) {
        return new Order(operation, name, dependencies.and(more));
    }

    List<Ticket> after() {
        return dependencies.list();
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
