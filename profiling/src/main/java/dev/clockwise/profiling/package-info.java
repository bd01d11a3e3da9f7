/** Profiles an application's use of OpenCL. Start at {@link dev.clockwise.profiling.Profiler}. */
@NullMarked
package dev.clockwise.profiling;

import org.jspecify.annotations.NullMarked;
