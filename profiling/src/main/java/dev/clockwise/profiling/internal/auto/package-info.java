/** Profiles an unchanged application. */
@NullMarked
package dev.clockwise.profiling.internal.auto;

import org.jspecify.annotations.NullMarked;
