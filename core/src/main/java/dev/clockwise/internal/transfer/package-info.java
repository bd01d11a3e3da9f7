/** Moves data between host and device, by the fastest way that cannot stall the garbage collector. */
@NullMarked
package dev.clockwise.internal.transfer;

import org.jspecify.annotations.NullMarked;
