/** The rules that turn a profile into findings, a class for each. They read nothing but the profile. */
@NullMarked
package dev.clockwise.profiling.internal.diagnosis;

import org.jspecify.annotations.NullMarked;
