/** What the tests of several modules share. */
@NullMarked
package dev.clockwise.testing;

import org.jspecify.annotations.NullMarked;
