/** The agent, which hooks the drivers' tables of functions. Start at {@code Hooks}. */
@NullMarked
package dev.clockwise.tools.agent;

import org.jspecify.annotations.NullMarked;
