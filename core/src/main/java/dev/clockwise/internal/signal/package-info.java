/** Keeps drivers away from the JVM's signal handlers. The only package that uses JNA. */
@NullMarked
package dev.clockwise.internal.signal;

import org.jspecify.annotations.NullMarked;
