package dev.clockwise.internal.program;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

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

    public List<String> options() {
        return recipe.options();
    }

    /** Returns one text that means what the files did when they were read, if there is one. */
    public synchronized Optional<String> expanded() {
        Inliner inliner = new Inliner(recipe, includes);
        String text = inliner.run().text();
        return inliner.isExact() && !text.contains(Inliner.LEFT_OUT) ? Optional.of(text) : Optional.empty();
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
