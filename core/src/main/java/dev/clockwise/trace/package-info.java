/** Plain values that describe devices, commands and calls, and the {@link dev.clockwise.trace.Listener} that receives them. */
@NullMarked
package dev.clockwise.trace;

import org.jspecify.annotations.NullMarked;
