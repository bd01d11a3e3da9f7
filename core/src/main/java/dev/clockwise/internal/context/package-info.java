/** What all parts of one context share: its lock, the ownership and counted closing of its objects, and its listeners. */
@NullMarked
package dev.clockwise.internal.context;

import org.jspecify.annotations.NullMarked;
