/** Moves data between host and device, by the path that {@link dev.clockwise.internal.transfer.TransferPath} chooses. No array is ever given to an enqueue call, so none keeps the garbage collector waiting. */
@NullMarked
package dev.clockwise.internal.transfer;

import org.jspecify.annotations.NullMarked;
