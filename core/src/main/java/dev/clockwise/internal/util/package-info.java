/** Small helpers that every layer may use. */
@NullMarked
package dev.clockwise.internal.util;

import org.jspecify.annotations.NullMarked;
