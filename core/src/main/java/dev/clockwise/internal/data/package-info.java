/** How values lie in memory: element layouts, records as structs, and the host's side of a transfer. */
@NullMarked
package dev.clockwise.internal.data;

import org.jspecify.annotations.NullMarked;
