/** Keeps drivers away from the JVM's signal handlers. */
@NullMarked
package dev.clockwise.internal.signal;

import org.jspecify.annotations.NullMarked;
