package dev.clockwise.internal.queue;

import dev.clockwise.internal.context.Resource;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;

/** A command that the application enqueued itself. */
public final class External implements Operation {
    @Override
    public Resource[] resources() {
        return new Resource[0];
    }

    @Override
    public String defaultName() {
        return "external";
    }

    @Override
    public CommandInfo describe(String name) {
        return new CommandInfo(CommandKind.EXTERNAL, name, null, null, 0, 0);
    }
}
