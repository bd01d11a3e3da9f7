package dev.clockwise;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.internal.program.Defines;
import dev.clockwise.internal.program.Recipe;
import dev.clockwise.internal.program.SourceFile;
import java.nio.file.Path;

/**
 * OpenCL C source with its defines and options. Immutable; files are read when it is {@linkplain Context#build built}.
 *
 * <p>Files are UTF-8, with any line endings and with or without a byte-order mark. {@code #include "x"} is looked up beside
 * the including file, also inside a jar, then in the {@linkplain #includeFrom include directories}, and last in the working
 * directory. A source may hold 16 MiB with its includes, nested 64 deep.
 */
@CheckReturnValue
public final class Source {
    final Recipe recipe;

    private Source(Recipe recipe) {
        this.recipe = recipe;
    }

    /** Returns source from text. Its includes are relative to the working directory. */
    public static Source of(String text) {
        // One line of source may end in a comment that names a file.
        if (text.endsWith(".cl") && text.chars().noneMatch(c -> "\n\r{;#".indexOf(c) >= 0)) {
            throw new IllegalArgumentException(
                    text + " is the name of a file, not source; use Source.file or Source.resource");
        }
        return new Source(Recipe.of(new SourceFile.Text(text)));
    }

    /** Returns source from a file. */
    public static Source file(Path path) {
        return new Source(Recipe.of(new SourceFile.Disk(path)));
    }

    /** Returns source from the class path, named as for {@link Class#getResource}. A named module must open its package. */
    public static Source resource(Class<?> anchor, String name) {
        return new Source(Recipe.of(SourceFile.Resource.of(anchor, name)));
    }

    /** Returns this source with a macro that is 1. A later define of a name replaces an earlier one. */
    public Source define(String name) {
        return define(name, 1);
    }

    /** Returns this source with an {@code int} macro. */
    public Source define(String name, int value) {
        return new Source(recipe.withDefine(name, Defines.of(value)));
    }

    /** Returns this source with a {@code long} macro. */
    public Source define(String name, long value) {
        return new Source(recipe.withDefine(name, Defines.of(value)));
    }

    /** Returns this source with a {@code float} macro of exactly that value. */
    public Source define(String name, float value) {
        return new Source(recipe.withDefine(name, Defines.of(value)));
    }

    /** Returns this source with a {@code double} macro of exactly that value. */
    public Source define(String name, double value) {
        return new Source(recipe.withDefine(name, Defines.of(value)));
    }

    /** Returns this source with a macro that is 1 or 0. */
    public Source define(String name, boolean value) {
        return define(name, value ? 1 : 0);
    }

    /** Returns this source with a macro that is one line of text. The name may have parameters: {@code SQUARE(x)}. */
    public Source define(String name, String text) {
        return new Source(recipe.withDefine(name, Defines.text(name, text)));
    }

    /** Returns this source with options for the compiler, such as {@code -cl-mad-enable}. */
    public Source option(String option) {
        return new Source(recipe.withOption(option));
    }

    /** Returns this source with one more directory to look for includes in. */
    public Source includeFrom(Path directory) {
        return new Source(recipe.withIncludeDirectory(directory));
    }

    /** Returns this source, to be built without reading or filling the program cache. */
    public Source uncached() {
        return new Source(recipe.uncached());
    }

    @Override
    public String toString() {
        return recipe.root().name() + (recipe.defines().isEmpty() ? "" : " " + recipe.defines());
    }
}
