package dev.clockwise.tools.agent;

import static java.util.Objects.requireNonNull;

import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.internal.record.Recording;
import dev.clockwise.profiling.internal.record.StandIn;
import dev.clockwise.profiling.model.Timeline;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** The thread that hands the program's calls to a recording, in their callers' stead. */
final class Replayer extends Thread implements StandIn {
    private static final long PAUSE_NANOS = 5_000_000;
    private static final int CALLS_BETWEEN_COLLECTS = 512;
    private static final long PATIENCE_SECONDS = 10;

    private final Backlog backlog;
    private final PendingCommands pending;
    private final Sampling sampling;
    private final Recording recording;
    private final Translation translation;
    private final Map<Long, String> siteByKey = new Recent<>();
    private final Map<Hooked, String> siteByFunction = new EnumMap<>(Hooked.class);

    /** Held for each pass, and while the recording is read. */
    private final Lock turn = new ReentrantLock(true);

    private volatile boolean ending;
    private Thread caller = Thread.currentThread();
    private String site = "";
    private volatile long time = System.nanoTime();
    private long shapeKey;
    private int weight;

    Replayer(Backlog backlog, PendingCommands pending, Sampling sampling, boolean sampled) {
        super("clockwise-agent");
        setDaemon(true);
        this.backlog = backlog;
        this.pending = pending;
        this.sampling = sampling;
        this.recording = new Recording(sampled, Timeline.DEFAULT_LIMIT, System.nanoTime());
        this.translation = new Translation(recording, pending);
        recording.audited(translation.audit(0));
    }

    @Override
    public Thread caller() {
        return caller;
    }

    @Override
    public String site() {
        return site;
    }

    @Override
    public long time() {
        return time;
    }

    @Override
    public int weight(int wanted) {
        sampling.want(shapeKey, wanted);
        return weight;
    }

    @Override
    public void run() {
        boolean last;
        do {
            LockSupport.parkNanos(PAUSE_NANOS);
            last = ending;
            try {
                pass();
            } catch (RuntimeException | Error e) {
                // The program may have filled the heap for a moment.
                backlog.noteMissed();
            }
            backlog.passEnded();
        } while (!last);
    }

    private void pass() {
        turn.lock();
        try {
            for (int left = backlog.size(); left > 0; left--) {
                Call call = backlog.take();
                try {
                    caller = requireNonNull(call.thread);
                    site = siteOf(call);
                    time = Math.max(time, call.end);
                    shapeKey = call.shapeKey;
                    weight = call.weight;
                    translation.accept(call, site);
                } finally {
                    backlog.giveBack(call);
                }
                if (left % CALLS_BETWEEN_COLLECTS == 0) {
                    collect();
                }
            }
            collect();
            if (backlog.isSettling()) {
                pending.listShared();
            }
        } finally {
            turn.unlock();
        }
    }

    private void collect() {
        pending.collect(ending || backlog.isSettling(), (command, record) -> {
            caller = command.thread();
            site = command.site();
            recording.commandFinished(record);
        });
    }

    /** A call whose line was not looked up has that of the last one like it. */
    private String siteOf(Call call) {
        String found = call.site;
        if (found == null) {
            return siteByKey.getOrDefault(call.siteKey, siteByFunction.getOrDefault(call.function, ""));
        }
        siteByKey.put(call.siteKey, found);
        siteByFunction.put(call.function, found);
        return found;
    }

    /** Returns the report up to a moment, or up to the last call if that came later. */
    Report report(long moment) throws InterruptedException {
        if (turn.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            try {
                recording.audited(translation.audit(backlog.missed()));
            } finally {
                turn.unlock();
            }
        }
        return Report.of(recording.snapshot(Math.max(moment, time)));
    }

    /** Takes in what is left, and makes no call to a driver afterwards. A driver that hangs does not keep the JVM alive. */
    void finish() throws InterruptedException {
        ending = true;
        LockSupport.unpark(this);
        join(Duration.ofSeconds(PATIENCE_SECONDS));
    }
}
