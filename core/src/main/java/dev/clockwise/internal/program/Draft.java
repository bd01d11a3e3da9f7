package dev.clockwise.internal.program;

import java.nio.file.Path;

/** A recipe whose first file has been read. It is expanded on demand, which a cached source never is. */
public final class Draft {
    final Includes includes;
    final Recipe recipe;
    private final Unit written;

    /** Reads the file as it is now. */
    public Draft(Recipe recipe) {
        this.recipe = recipe;
        this.includes = new Includes(recipe);
        Includes.Found root = includes.root();
        StringBuilder inputs =
                new StringBuilder().append(recipe.includeDirectories().size());
        for (Path directory : recipe.includeDirectories()) {
            inputs.append('\0').append(directory);
        }
        this.written = new Unit(
                root.name(),
                String.join("\0", inputs, recipe.defineLines(), root.name(), root.text()),
                recipe.compilerOptions(),
                recipe.cached());
    }

    public String name() {
        return written.name();
    }

    /** Returns all that the expansion depends on besides the included files. It is a name for the program, and does not compile. */
    Unit written() {
        return written;
    }

    /** Returns what tells this program from others, as far as it has been read. */
    public Unit identity() {
        StringBuilder text = new StringBuilder(written.text());
        for (Includes.Lookup lookup : includes.lookups()) {
            text.append('\0').append(lookup.name()).append('\0').append(lookup.text());
        }
        return new Unit(written.name(), text.toString(), written.options(), written.cacheable());
    }
}
