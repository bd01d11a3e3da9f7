/** Clockwise beside raw JOCL, LWJGL and JogAmp, and the checks of its statistics. Start at {@link dev.clockwise.benchmarks.Bench}. */
@NullMarked
package dev.clockwise.benchmarks;

import org.jspecify.annotations.NullMarked;
