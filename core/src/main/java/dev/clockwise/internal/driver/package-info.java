/** The one door to the driver: no other package calls JOCL. Turns codes into exceptions, times calls and counts handles. */
@NullMarked
package dev.clockwise.internal.driver;

import org.jspecify.annotations.NullMarked;
