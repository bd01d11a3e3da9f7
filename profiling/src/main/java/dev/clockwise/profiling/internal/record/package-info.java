/** Turns a context's records into a profile, in bounded memory. All but a snapshot is guarded by the lock of its {@link dev.clockwise.profiling.internal.record.Recording}. */
@NullMarked
package dev.clockwise.profiling.internal.record;

import org.jspecify.annotations.NullMarked;
