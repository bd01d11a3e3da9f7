package dev.clockwise.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import picocli.CommandLine;

/** How a command ended, and what it printed. */
record Outcome(int status, String out, String err) {
    /** Runs a command in this JVM, with what {@code time} would leave to its child. */
    static Outcome of(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        CommandLine line = Cli.commandLine().setOut(new PrintWriter(out)).setErr(new PrintWriter(err));
        line.setExecutionStrategy(parsed -> {
            if (parsed.hasSubcommand() && parsed.subcommand().commandSpec().userObject() instanceof TimeCommand time) {
                try {
                    time.validate();
                    return time.time();
                } catch (IOException | RuntimeException e) {
                    throw new CommandLine.ExecutionException(line, "time failed", e);
                }
            }
            return new CommandLine.RunLast().execute(parsed);
        });
        return new Outcome(line.execute(arguments), out.toString(), err.toString());
    }

    Outcome assumingClock() {
        assumeFalse(err.contains("has no clock"), "the driver has no timestamps");
        return this;
    }

    Outcome succeeded() {
        assertThat(status).as(err).isZero();
        return this;
    }

    void failedWith(int expected, String... words) {
        assertThat(err).contains(words).doesNotContain("Exception", "\tat ");
        assertThat(status).as(err).isEqualTo(expected);
    }
}
