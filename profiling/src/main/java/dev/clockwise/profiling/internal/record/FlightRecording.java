package dev.clockwise.profiling.internal.record;

import dev.clockwise.trace.Activity;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.Span;
import dev.clockwise.trace.Timing;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** Passes records on to Flight Recorder, whose classes are left unloaded until someone else has started it. */
final class FlightRecording {
    private static final boolean PRESENT =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private FlightRecording() {}

    static void command(CommandRecord record) {
        if (PRESENT && FlightRecorder.isInitialized()) {
            CommandEvent.emit(record);
        }
    }

    static void span(Span span) {
        if (PRESENT && FlightRecorder.isInitialized()) {
            CallEvent.emit(span);
        }
    }

    @Name("dev.clockwise.Command")
    @Label("OpenCL Command")
    @Description("A command that was found to have ended")
    @Category("Clockwise")
    @StackTrace(false)
    static final class CommandEvent extends jdk.jfr.Event {
        String name = "";
        String kind = "";
        String device = "";
        String queue = "";
        boolean first;
        boolean failed;

        @DataAmount
        long bytes;

        @Timespan
        long queueDelay;

        @Timespan
        long startDelay;

        @Timespan
        long execution;

        static void emit(CommandRecord record) {
            CommandEvent event = new CommandEvent();
            if (!event.isEnabled()) {
                return;
            }
            event.name = record.command().name();
            event.kind = record.command().kind().name();
            event.device = record.queue().device().name();
            event.queue = record.queue().name();
            event.first = record.first();
            event.failed = record.failed();
            event.bytes = record.command().bytes();
            Timing timing = record.timing();
            if (timing != null) {
                event.queueDelay = timing.submitted() - timing.queued();
                event.startDelay = timing.started() - timing.submitted();
                event.execution = timing.ended() - timing.started();
            }
            event.commit();
        }
    }

    @Name("dev.clockwise.Call")
    @Label("Clockwise Call")
    @Description("A call into Clockwise other than an enqueue, as it returned")
    @Category("Clockwise")
    static final class CallEvent extends jdk.jfr.Event {
        String activity = "";
        String subject = "";

        @Timespan
        long elapsed;

        static void emit(Span span) {
            CallEvent event = new CallEvent();
            if (event.isEnabled() && span.activity() != Activity.ENQUEUE) {
                event.activity = span.activity().name();
                event.subject = span.subject();
                event.elapsed = span.end() - span.start();
                event.commit();
            }
        }
    }
}
