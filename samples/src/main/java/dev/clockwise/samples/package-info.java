/** The samples: a class for each way in which timing a kernel misleads, and the launcher. */
@NullMarked
package dev.clockwise.samples;

import org.jspecify.annotations.NullMarked;
