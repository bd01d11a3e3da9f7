package dev.clockwise;

import dev.clockwise.trace.CallRecord;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Keeps all that a context reports. */
final class Recorder implements Listener {
    final List<CommandRecord> commands = Collections.synchronizedList(new ArrayList<>());
    final List<Span> spans = Collections.synchronizedList(new ArrayList<>());
    final List<ClCall> calls = Collections.synchronizedList(new ArrayList<>());

    static Recorder on(Context context) {
        Recorder recorder = new Recorder();
        context.listen(recorder);
        return recorder;
    }

    long count(ClCall call) {
        return Collections.frequency(calls, call);
    }

    @Override
    public void commandFinished(CommandRecord record) {
        commands.add(record);
    }

    @Override
    public void spanEnded(Span span) {
        spans.add(span);
    }

    @Override
    public void callReturned(CallRecord record) {
        calls.add(record.call());
    }
}
