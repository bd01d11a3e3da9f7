package dev.clockwise.internal.queue;

import dev.clockwise.trace.CommandInfo;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation with its label and what it waits for. */
public final class CommandSpec {
    private final Operation operation;
    private final String name;
    private final @Nullable Dependencies dependencies;
    // Racy on purpose: the value is immutable and the same for all.
    private @Nullable CommandInfo info;

    /** Linked rather than joined, so that a long chain of additions takes linear time. */
    private record Dependencies(
            List<Completion> added, @Nullable Dependencies earlier) {}

    public CommandSpec(Operation operation) {
        this(operation, operation.defaultName(), null);
    }

    private CommandSpec(Operation operation, String name, @Nullable Dependencies dependencies) {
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
        return new CommandSpec(operation, name, new Dependencies(more, dependencies));
    }

    List<Completion> after() {
        if (dependencies == null) {
            return List.of();
        }
        List<Completion> all = new ArrayList<>();
        for (Dependencies part = dependencies; part != null; part = part.earlier) {
            all.addAll(part.added.reversed());
        }
        return List.copyOf(all.reversed());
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
