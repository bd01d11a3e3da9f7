package dev.clockwise.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes a compiler's log speak of the user's files. NVIDIA's ignores {@code #line}, and counts the lines of all that it was given. */
final class BuildLog {
    private static final Pattern POSITION = Pattern.compile("<kernel>:(\\d{1,9}):");
    private static final Pattern MARK = Pattern.compile("#line (\\d{1,9}) \"(.*)\"");
    private static final Pattern NOISE = Pattern.compile("(?m)^.*is a kernel, so overriding noinline attribute.*\\R?");

    private BuildLog() {}

    static String inUsersTerms(String log, Unit unit) {
        String quiet = NOISE.matcher(log).replaceAll("").strip();
        if (!POSITION.matcher(quiet).find()) {
            return quiet;
        }
        NavigableMap<Integer, Matcher> marks = new TreeMap<>();
        String[] lines = unit.text().split("\n", -1);
        for (int i = 0; i < lines.length; i++) {
            Matcher mark = MARK.matcher(lines[i]);
            if (mark.matches()) {
                marks.put(i + 2, mark);
            }
        }
        return POSITION.matcher(quiet).replaceAll(position -> {
            int line = Integer.parseInt(position.group(1));
            Map.Entry<Integer, Matcher> mark = marks.floorEntry(line);
            if (mark == null) {
                return position.group();
            }
            // The escapes are of bytes.
            String file = new String(
                    mark.getValue().group(2).translateEscapes().getBytes(StandardCharsets.ISO_8859_1), UTF_8);
            return Matcher.quoteReplacement(
                    file + ":" + (Integer.parseInt(mark.getValue().group(1)) + line - mark.getKey()) + ":");
        });
    }
}
