package dev.clockwise.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32C;

/**
 * What the compiler is given.
 *
 * @param cacheable whether text and options are all that the result depends on
 */
public record Unit(String name, String text, String options, boolean cacheable) {
    /** Returns a number that is equal for equal builds. */
    public long fingerprint() {
        CRC32C checksum = new CRC32C();
        checksum.update(text.getBytes(UTF_8));
        return checksum.getValue() << Integer.SIZE ^ Integer.toUnsignedLong(31 * text.hashCode() + options.hashCode());
    }
}
