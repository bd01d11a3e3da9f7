package dev.clockwise.internal.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes a compiler's log speak of the user's files. NVIDIA's ignores {@code #line}, and counts the lines of all that it was given. */
final class BuildLog {
    private static final Pattern POSITION = Pattern.compile("<kernel>:(\\d{1,9}):");
    private static final Pattern MARK = Pattern.compile("#line (\\d{1,9}) \"(.*)\"");
    private static final Pattern NOISE = Pattern.compile("(?m)^.*is a kernel, so overriding noinline attribute.*\\R?");

    // What Lines.quoted writes. Intel's compiler prints a file's name so, and all print the text of an #error so.
    private static final Pattern ESCAPES = Pattern.compile("\\\\(?:042|134|3[0-7]{2}(?:\\\\2[0-7]{2})+)");

    private BuildLog() {}

    static String inUsersTerms(String log, Unit unit) {
        return ESCAPES.matcher(withUsersLines(NOISE.matcher(log).replaceAll("").strip(), unit))
                .replaceAll(octal -> Matcher.quoteReplacement(
                        new String(octal.group().translateEscapes().getBytes(ISO_8859_1), UTF_8)));
    }

    static String withoutProbe(String log) {
        return log.lines().filter(line -> !line.contains(TypeProbe.NAME)).collect(Collectors.joining("\n"));
    }

    private static String withUsersLines(String log, Unit unit) {
        if (!POSITION.matcher(log).find()) {
            return log;
        }
        NavigableMap<Integer, Matcher> marks = new TreeMap<>();
        String[] lines = unit.text().split("\n", -1);
        for (int i = 0; i < lines.length; i++) {
            Matcher mark = MARK.matcher(lines[i]);
            if (mark.matches()) {
                marks.put(i + 2, mark);
            }
        }
        return POSITION.matcher(log).replaceAll(position -> {
            int line = Integer.parseInt(position.group(1));
            Map.Entry<Integer, Matcher> mark = marks.floorEntry(line);
            if (mark == null) {
                return position.group();
            }
            return Matcher.quoteReplacement(mark.getValue().group(2) + ":"
                    + (Integer.parseInt(mark.getValue().group(1)) + line - mark.getKey()) + ":");
        });
    }
}
