package dev.clockwise.internal.program;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A recipe whose first file has been read. It is expanded on demand, which a cached source without includes never is. */
public final class Draft {
    private final Recipe recipe;
    private final String text;
    private final Unit written;
    private @Nullable Unit expanded;
    private boolean hasIncludes;

    /** Reads the file as it is now. */
    public Draft(Recipe recipe) {
        SourceFile root = recipe.root();
        String read = root.readOrThrow();
        if (read == null) {
            throw new IllegalArgumentException(
                    "There is no " + (root instanceof SourceFile.Resource ? "resource " : "file ") + root.name());
        }
        this.recipe = recipe;
        this.text = read;
        // The NULs keep it from equalling any expanded text.
        this.written = new Unit(
                root.name(),
                String.join("\0", recipe.defineLines(), root.name(), text),
                recipe.compilerOptions(),
                recipe.cached());
    }

    public String name() {
        return written.name();
    }

    /** Returns all that the expansion of a source without includes depends on. It is a name for the program, and does not compile. */
    Unit written() {
        return written;
    }

    /** Reads the included files as they are now. */
    Unit expanded() {
        if (expanded == null) {
            StringBuilder out = new StringBuilder(recipe.defineLines());
            Inliner inliner = new Inliner(recipe, out);
            Set<SourceFile> unresolved = inliner.run(text);
            hasIncludes = inliner.metInclude();
            expanded = recipe.unit(out.toString(), unresolved);
        }
        return expanded;
    }

    /** Returns what tells this program from others, as far as it has been read. */
    public Unit identity() {
        return hasIncludes ? expanded() : written;
    }
}
