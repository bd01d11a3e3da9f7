/** The failures that come from a driver. Misuse in Java is an {@code IllegalArgumentException} or {@code IllegalStateException} instead. */
@NullMarked
package dev.clockwise.error;

import org.jspecify.annotations.NullMarked;
