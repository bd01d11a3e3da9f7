/** Kernels with their arguments and ranges, checked against what the device allows. */
@NullMarked
package dev.clockwise.internal.launch;

import org.jspecify.annotations.NullMarked;
