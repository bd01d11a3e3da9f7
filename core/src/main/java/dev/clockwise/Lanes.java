package dev.clockwise;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Makes an array component of a {@linkplain Type#struct struct} a vector: {@code @Lanes(4) float[]} is a {@code float4}. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Lanes {
    /** Returns 2, 3, 4, 8 or 16, which is also the length of the Java array. */
    int value();
}
