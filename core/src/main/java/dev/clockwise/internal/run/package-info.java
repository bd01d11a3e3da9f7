/** The machinery behind a context: who owns what, in which order commands reach the driver, and how events are collected. Unless a method is public or says otherwise, it is called with the context's lock held. */
@NullMarked
package dev.clockwise.internal.run;

import org.jspecify.annotations.NullMarked;
