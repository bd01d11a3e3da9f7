/** Device memory and its mappings. What a use must wait for is an opaque {@link dev.clockwise.internal.memory.Fence}, so nothing here knows a queue. */
@NullMarked
package dev.clockwise.internal.memory;

import org.jspecify.annotations.NullMarked;
