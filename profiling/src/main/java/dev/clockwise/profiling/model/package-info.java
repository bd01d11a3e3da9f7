/** The immutable values that reports are made of. Their components are the fields of the JSON format. */
@NullMarked
package dev.clockwise.profiling.model;

import org.jspecify.annotations.NullMarked;
