/** The order in which commands reach the driver, and how their ends are learnt. Start at {@link dev.clockwise.internal.queue.CommandQueue}. */
@NullMarked
package dev.clockwise.internal.queue;

import org.jspecify.annotations.NullMarked;
