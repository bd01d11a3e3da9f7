/** The command line. */
@NullMarked
package dev.clockwise.tools.cli;

import org.jspecify.annotations.NullMarked;
