/** The one class of the jar that a program can see. */
@NullMarked
package dev.clockwise.tools.boot;

import org.jspecify.annotations.NullMarked;
