package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Audit;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Timeline;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.CallRecord;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.Contents;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Span;
import dev.clockwise.trace.Timing;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The listener behind a profiler. */
public final class Recording implements Listener {
    private static final int MAX_THREADS = 256;

    /** The time to make a smaller buffer is not that of moving its contents. */
    private static final long LEAST_UPLOAD_BYTES = 64 << 10;

    private static final String NEW_BUFFER = "new buffer";

    private final boolean sampled;
    private final int timelineLimit;
    private final long origin;
    private final Window window;
    private final Tally firstActivity;
    private final Tally lastActivity;
    private final Places places = new Places();
    private final Rows rows;
    private final Repetitions repetitions = new Repetitions();
    private final Map<ClCall, HostTimes> calls = new EnumMap<>(ClCall.class);
    private final Map<String, HostTimes> regions = new HashMap<>();
    private final Map<ResourceKind, Growth> resources = new EnumMap<>(ResourceKind.class);
    private final Map<Long, HostThread> threads = new LinkedHashMap<>();
    private final Names threadNames = new Names();
    private final List<Timeline.HostCall> hostCalls = new ArrayList<>();
    private long lastThreadId;
    private HostThread lastThread;
    private long omittedHostCalls;
    private long unnamedRegions;
    private long pending;
    private long launches;
    private Audit audit = Audit.NONE;

    /** Does what takes milliseconds the first time, and would else be charged to the application's first call. */
    public static void prepare() {
        new CallSites().note();
    }

    /** Starts a profile at a moment of {@link System#nanoTime()}. */
    public Recording(boolean sampled, int timelineLimit, long origin) {
        this.sampled = sampled;
        this.timelineLimit = timelineLimit;
        this.origin = origin;
        this.window = new Window(origin, timelineLimit);
        this.rows = new Rows(places, sampled, origin);
        this.firstActivity = new Tally(origin, Math::min, Long.MAX_VALUE);
        this.lastActivity = new Tally(origin, Math::max, Long.MIN_VALUE);
        String name = Thread.currentThread().getName();
        this.lastThreadId = Thread.currentThread().threadId();
        this.lastThread = new HostThread(threadNames.unique(name.isBlank() ? Snapshot.UNNAMED : name), true, origin);
        threads.put(lastThreadId, lastThread);
    }

    @Override
    public boolean timesHost() {
        return !sampled;
    }

    @Override
    public synchronized boolean commandIssued(CommandInfo command, QueueInfo queue, boolean first) {
        if (command.kind() == CommandKind.KERNEL) {
            launches++;
            currentThread().launched(first);
        }
        if (command.kind() == CommandKind.WRITE && queue.internal()) {
            currentThread().uploadedByCommand = true;
        }
        boolean timed = rows.of(command, queue).issue(command, first);
        pending += timed ? 1 : 0;
        return timed;
    }

    @Override
    public synchronized void commandFinished(CommandRecord record) {
        pending--;
        Row.Variant variant = rows.of(record.command(), record.queue());
        Timing timing = record.timing();
        DeviceClock.Offset offset =
                timing == null ? null : variant.row().queue.device.clock.accept(record, timing);
        variant.finish(record, offset == null ? null : timing);
        if (timing != null && offset != null) {
            HostThread thread = record.threadId() == lastThreadId ? lastThread : threads.get(record.threadId());
            ran(new Execution(variant.row(), thread == null ? Profile.OTHER : thread.name, record, timing, offset));
            noteContents(record, timing.ended() - timing.started());
        }
        FlightRecording.command(record);
    }

    private void ran(Execution command) {
        window.add(command);
        command.row.ran(command.start(), command.end());
        noteActivity(command.start(), command.end());
    }

    private void noteActivity(long start, long end) {
        firstActivity.add(start, end, (from, _) -> from - origin);
        lastActivity.add(start, end, (_, to) -> to - origin);
    }

    /** Takes the making of a buffer from host data as the write that it is, timed by the host. */
    private void uploadedAtCreation(QueueInfo queue, long bytes, HostThread thread, long start, long end) {
        CommandInfo write = new CommandInfo(CommandKind.WRITE, NEW_BUFFER, null, null, 0, bytes, 0);
        Timing timing = new Timing(start, start, start, end);
        CommandRecord record =
                new CommandRecord(write, queue, lastThreadId, start, end, end, false, false, true, null, timing);
        Row.Variant variant = rows.of(write, queue);
        variant.issue(write, false);
        variant.finish(record, timing);
        ran(new Execution(variant.row(), thread.name, record, timing, new DeviceClock.Offset(start, 0, 0)));
    }

    private void noteContents(CommandRecord record, long nanos) {
        Contents data = record.contents();
        if (data == null || sampled || record.queue().internal()) {
            return;
        }
        if (record.command().kind() == CommandKind.READ) {
            repetitions.read(data, record.command().name(), nanos);
        } else {
            repetitions.written(data, record.command().name(), nanos);
        }
    }

    @Override
    public synchronized void waitBegan(Activity activity, @Nullable QueueInfo queue, long start) {
        currentThread().began(activity, queue == null ? null : places.of(queue), start);
    }

    @Override
    public synchronized void contextCloses() {
        resources.values().forEach(Growth::contextCloses);
    }

    @Override
    public synchronized void spanEnded(Span span) {
        HostThread thread = currentThread();
        long start = Math.max(origin, span.start());
        QueueInfo queue = span.queue();
        Contents contents = span.contents();
        boolean uploads =
                span.activity() == Activity.ALLOCATE && contents != null && contents.bytes() >= LEAST_UPLOAD_BYTES;
        if (uploads && queue != null && contents != null && !thread.uploadedByCommand) {
            uploadedAtCreation(queue, contents.bytes(), thread, start, span.end());
        }
        thread.uploadedByCommand = false;
        Places.Track track = queue == null || span.activity() == Activity.ALLOCATE ? null : places.of(queue);
        HostThread.Wait wait =
                uploads ? thread.uploaded(start, span.end()) : thread.spent(span.activity(), track, start, span.end());
        if (wait != null) {
            window.add(wait);
        }
        noteActivity(start, span.end());
        if (contents != null && span.activity() == Activity.BUILD) {
            repetitions.built(contents, span.subject(), span.end() - start);
        } else if (contents != null) {
            repetitions.written(contents, NEW_BUFFER, span.end() - start);
        }
        addHostCall(span.subject(), span.activity(), thread, start, span.end());
        FlightRecording.span(span);
    }

    /** Takes a named region that the current thread has just left. */
    public synchronized void regionEnded(String name, long start, long end) {
        boolean named = regions.size() < Profile.MAX_NAMES || regions.containsKey(name);
        unnamedRegions += named ? 0 : 1;
        regions.computeIfAbsent(named ? name : Profile.OTHER, key -> new HostTimes())
                .add(end - start, 1);
        currentThread().cover(start, end);
        addHostCall(name, null, currentThread(), start, end);
    }

    private void addHostCall(String name, @Nullable Activity activity, HostThread thread, long start, long end) {
        if (hostCalls.size() < timelineLimit) {
            String word = activity == null
                    ? "region"
                    : activity.name().toLowerCase(Locale.ROOT).intern();
            hostCalls.add(new Timeline.HostCall(name, word, thread.name, start - origin, end - origin));
        } else {
            omittedHostCalls++;
        }
    }

    @Override
    public synchronized void callReturned(CallRecord record) {
        calls.computeIfAbsent(record.call(), call -> new HostTimes())
                .add(record.end() - record.start(), record.count());
        long caller = caller().threadId();
        if (caller == lastThreadId) {
            lastThread.called(record);
        } else {
            // Clockwise's own threads make calls too, and get no account.
            HostThread known = threads.get(caller);
            if (known != null) {
                known.called(record);
            }
        }
    }

    @Override
    public synchronized void resourcesChanged(ResourceKind kind, long handles, long bytes) {
        resources.computeIfAbsent(kind, key -> new Growth()).change(handles, bytes, launches);
    }

    /** Replaces the audit that later snapshots hold. */
    public synchronized void audited(Audit latest) {
        audit = latest;
    }

    private static Thread caller() {
        return Thread.currentThread() instanceof StandIn standIn ? standIn.caller() : Thread.currentThread();
    }

    private HostThread currentThread() {
        Thread current = caller();
        if (current.threadId() != lastThreadId) {
            lastThreadId = current.threadId();
            boolean own = threads.size() < MAX_THREADS || threads.containsKey(lastThreadId);
            lastThread = threads.computeIfAbsent(
                    own ? lastThreadId : current.getName().isBlank() ? -2 : -1,
                    id -> new HostThread(
                            threadNames.unique(
                                    current.getName().isBlank()
                                            ? Snapshot.UNNAMED
                                            : own ? current.getName() : Profile.OTHER),
                            false,
                            origin));
        }
        return lastThread;
    }

    /** Returns all that is known at a moment of {@link System#nanoTime()}. */
    public Profile snapshot(long now) {
        return freeze(now).get();
    }

    /** Copies what a snapshot needs. Every enqueue takes this lock, so the work is left to the result's one caller. */
    public synchronized Supplier<Profile> freeze(long now) {
        long wall = now - origin;
        List<HostThread.Wait> ongoing = threads.values().stream()
                .flatMap(thread -> Stream.ofNullable(thread.ongoing(now)))
                .toList();
        return new Snapshot(
                wall,
                sampled,
                pending,
                unnamedRegions,
                omittedHostCalls + window.commandCount(),
                window.freeze(now, ongoing),
                rows.freeze(),
                HostTimes.stats(calls),
                HostTimes.stats(regions),
                threads.values().stream()
                        .map(thread -> thread.freeze(wall, now))
                        .toList(),
                places.devices().stream().map(Snapshot.Device::new).toList(),
                repetitions.rebuilds(),
                repetitions.roundTrips(),
                resources.entrySet().stream()
                        .map(entry -> entry.getValue().use(entry.getKey()))
                        .toList(),
                new ArrayList<>(hostCalls),
                repetitions.repeatedUploads(),
                firstActivity.copy(),
                lastActivity.copy(),
                audit);
    }
}
