/** From source text to a built program: includes, defines, kernel signatures and the cache on disk. */
@NullMarked
package dev.clockwise.internal.program;

import org.jspecify.annotations.NullMarked;
