package dev.clockwise.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.clockwise.trace.Contents;
import java.util.zip.CRC32C;

/**
 * What the compiler is given.
 *
 * @param cacheable whether text and options are all that the result depends on
 * @param inlined the text with all the includes that could be followed, for those who look for declarations
 */
public record Unit(String name, String text, String options, boolean cacheable, String inlined) {
    Unit(String name, String text, String options, boolean cacheable) {
        this(name, text, options, cacheable, text);
    }

    Unit plus(String lines) {
        return new Unit(name, text + lines, options, cacheable, inlined + lines);
    }

    /** Returns what identifies equal builds; {@code salt} keeps those of different contexts apart. */
    public Contents contents(long salt) {
        return new Contents() {
            @Override
            public long bytes() {
                return text.length();
            }

            @Override
            public long sample() {
                return salt + 31L * text.hashCode() + options.hashCode();
            }

            @Override
            public long checksum() {
                CRC32C checksum = new CRC32C();
                checksum.update(text.getBytes(UTF_8));
                return (checksum.getValue() << Integer.SIZE) + sample();
            }
        };
    }
}
