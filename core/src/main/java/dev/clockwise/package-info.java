/** Runs OpenCL kernels. Start at {@link dev.clockwise.Context}. Every type here is safe to share between threads, and misuse ends as an {@code IllegalArgumentException} or {@code IllegalStateException} before it reaches the driver. */
@NullMarked
package dev.clockwise;

import org.jspecify.annotations.NullMarked;
