/** Measurements that repeat, and verdicts on which kernel is faster. Start at {@link dev.clockwise.profiling.benchmark.Benchmark}. */
@NullMarked
package dev.clockwise.profiling.benchmark;

import org.jspecify.annotations.NullMarked;
