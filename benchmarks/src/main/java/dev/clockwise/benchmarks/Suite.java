package dev.clockwise.benchmarks;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The one JMH benchmark: a piece of work through a library. Its result is checked after the timing. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class Suite {
    static final Map<Library, Workloads> OPEN = Collections.synchronizedMap(new EnumMap<>(Library.class));

    @Param("launch, same arguments")
    public String work;

    @Param("CLOCKWISE")
    public String library;

    private Job job;

    @Setup
    public void prepare() {
        Workloads workloads = OPEN.computeIfAbsent(Library.valueOf(library), Library::open);
        job = Work.ALL.stream()
                .filter(known -> known.name().equals(work))
                .findFirst()
                .orElseThrow()
                .job()
                .apply(workloads);
    }

    @Benchmark
    public void run() {
        job.run().run();
    }

    @TearDown
    public void check() {
        job.checkAndClose().run();
    }
}
