/** Writes reports and benchmark results, a class for each format. */
@NullMarked
package dev.clockwise.profiling.internal.export;

import org.jspecify.annotations.NullMarked;
