/** What tests, samples and benchmarks share. */
@NullMarked
package dev.clockwise.support;

import org.jspecify.annotations.NullMarked;
