package dev.clockwise.internal.program;

import dev.clockwise.internal.program.Includes.Found;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has the driver's preprocessor read the files itself. Those that it cannot open, as in a jar, are copied for as long as this is open. */
final class DriverIncludes implements AutoCloseable {
    private @Nullable Path copies;

    Unit unit(Recipe recipe, Includes includes, Unit inlined) throws IOException {
        for (Found file : includes.found()) {
            Path path = onDisk(file.source());
            if (copies != null && path.startsWith(copies)) {
                Files.createDirectories(path.getParent());
                Files.writeString(path, Lines.mark(file.name(), 1) + "\n" + Lines.normalized(file.text()));
            }
        }
        StringBuilder options = new StringBuilder(inlined.options());
        for (Path directory : recipe.includeDirectories()) {
            options.append(Recipe.includeOption(onDisk(new SourceFile.Disk(directory))));
        }
        // A driver's own cache may look at this text alone, and so miss a change in the files.
        StringBuilder text = new StringBuilder("// " + UUID.randomUUID() + "\n" + recipe.defineLines());
        Found root = includes.root();
        if (root.source() instanceof SourceFile.Text) {
            text.append(Lines.mark(root.name(), 1)).append('\n');
            Lines.of(root.name(), root.text())
                    .forEach(line -> text.append(line.text()).append('\n'));
        } else {
            String path = onDisk(root.source()).toString();
            text.append((path.contains("\"") ? "#include <%s>\n" : "#include \"%s\"\n").formatted(path));
        }
        return new Unit(inlined.name(), text.toString(), options.toString(), false, inlined.text());
    }

    private Path onDisk(SourceFile source) throws IOException {
        if (source instanceof SourceFile.Text) {
            return Path.of("");
        }
        if (source instanceof SourceFile.Disk(Path path) && path.getFileSystem().equals(FileSystems.getDefault())) {
            return path;
        }
        if (copies == null) {
            copies = Files.createTempDirectory("clockwise-includes");
        }
        return Path.of(copies.toString(), source.name()).normalize();
    }

    @Override
    public void close() throws IOException {
        if (copies != null) {
            try (Stream<Path> files = Files.walk(copies)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
