/** What changed between two reports. Start at {@link dev.clockwise.profiling.diff.ReportDiff}. */
@NullMarked
package dev.clockwise.profiling.diff;

import org.jspecify.annotations.NullMarked;
