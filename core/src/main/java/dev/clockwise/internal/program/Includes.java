package dev.clockwise.internal.program;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds and reads the files of one build, each once, and keeps what every look for one gave. An expansion learns of files in no other
 * way, so where an earlier build's lookups give the same again, so would its expansion.
 */
final class Includes {
    /**
     * One look for a file.
     *
     * @param origin the number of the file that it was looked for beside, or the complement of an include directory's index
     * @param name empty if there was no such file
     * @param firstNumber tells which lookups reached the same file
     * @param text empty unless this was the first to reach it
     */
    record Lookup(int origin, String path, String name, int number, int firstNumber, String text) {}

    /** A file under one of its paths. It equals the same file under another, which makes "#pragma once" and cycles show. */
    record Found(SourceFile source, String name, String text, int number, int firstNumber) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Found file && firstNumber == file.firstNumber;
        }

        @Override
        public int hashCode() {
            return firstNumber;
        }
    }

    private record Answer(Lookup lookup, @Nullable Found file) {}

    private final List<Path> directories;
    private final List<Found> found = new ArrayList<>();
    private final Map<Object, Found> firstByIdentity = new HashMap<>();
    private final Map<String, Answer> answers = new LinkedHashMap<>();

    /** Reads the first file as it is now. */
    Includes(Recipe recipe) {
        directories = new ArrayList<>(recipe.includeDirectories());
        directories.add(Path.of(""));
        SourceFile root = recipe.root();
        if (open(root) == null) {
            throw new IllegalArgumentException(
                    "There is no " + (root instanceof SourceFile.Resource ? "resource " : "file ") + root.name());
        }
    }

    Found root() {
        return found.getFirst();
    }

    List<Found> found() {
        return found;
    }

    /** Looks beside a file, if one is given, then in the include directories, and last in the working directory, as drivers do. */
    @Nullable
    Found find(@Nullable Found beside, String path) {
        Found file = beside == null ? null : answer(beside.number, path).file;
        for (int i = 0; file == null && i < directories.size(); i++) {
            file = answer(~i, path).file;
        }
        return file;
    }

    /** Returns the lookups so far, in their order. */
    List<Lookup> lookups() {
        List<Lookup> all = new ArrayList<>();
        for (Answer answer : answers.values()) {
            all.add(answer.lookup);
        }
        return all;
    }

    /** Repeats the lookups of an equal recipe, up to the first that differs, since an expansion might not make those after it. */
    boolean areStill(List<Lookup> earlier) {
        for (Lookup then : earlier) {
            Lookup now = answer(then.origin, then.path).lookup;
            if (!now.name.equals(then.name)
                    || now.number != then.number
                    || now.firstNumber != then.firstNumber
                    || !now.text.equals(then.text)) {
                return false;
            }
        }
        return true;
    }

    private Answer answer(int origin, String path) {
        String question = origin + " " + path;
        Answer answer = answers.get(question);
        if (answer == null) {
            int known = found.size();
            Found file = open(origin, path);
            Lookup lookup = file == null
                    ? new Lookup(origin, path, "", -1, -1, "")
                    : new Lookup(
                            origin,
                            path,
                            file.name,
                            file.number,
                            file.firstNumber,
                            file.firstNumber == known ? file.text : "");
            answer = new Answer(lookup, file);
            answers.put(question, answer);
        }
        return answer;
    }

    private @Nullable Found open(int origin, String path) {
        try {
            return open(
                    origin >= 0
                            ? found.get(origin).source.sibling(path)
                            : new SourceFile.Disk(directories.get(~origin).resolve(path)));
        } catch (InvalidPathException e) {
            return null;
        }
    }

    private @Nullable Found open(SourceFile source) {
        Object identity = source.identity();
        Found first = firstByIdentity.get(identity);
        if (first != null && first.source.spelling().equals(source.spelling())) {
            return first;
        }
        String text = first != null ? first.text : source.readOrThrow();
        if (text == null) {
            return null;
        }
        int number = found.size();
        Found file = new Found(source, source.name(), text, number, first != null ? first.number : number);
        found.add(file);
        firstByIdentity.putIfAbsent(identity, file);
        return file;
    }
}
