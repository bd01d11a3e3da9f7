package dev.clockwise.internal.queue;

import dev.clockwise.trace.CommandInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation with its label and what it waits for. */
public final class CommandSpec {
    private final Operation operation;
    private final String name;
    private final Dependencies dependencies;
    // Racy on purpose: the value is immutable and the same for all.
    private @Nullable CommandInfo info;

    public CommandSpec(Operation operation) {
        this(operation, operation.defaultName(), Dependencies.NONE);
    }

    private CommandSpec(Operation operation, String name, Dependencies dependencies) {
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

    public CommandSpec named(String label) {
        return new CommandSpec(operation, label, dependencies);
    }

    public CommandSpec doing(Operation other) {
        return new CommandSpec(other, name, dependencies);
    }

    public CommandSpec after(List<Completion> more) {
        return new CommandSpec(operation, name, dependencies.and(more));
    }

    List<Completion> after() {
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
