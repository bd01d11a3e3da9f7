package dev.clockwise;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes an array component of a {@linkplain Type#struct struct} a C array: {@code @Length(8) int[]} is an {@code int[8]}.
 * Together with {@link Lanes} it is an array of vectors, whose lanes are held as in a buffer.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Length {
    /** Returns the number of elements, at least 1. */
    int value();
}
