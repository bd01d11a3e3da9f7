/** Reads a kernel's OpenCL C for what it may depend on, and for what may make it slow. */
@NullMarked
package dev.clockwise.profiling.internal.source;

import org.jspecify.annotations.NullMarked;
