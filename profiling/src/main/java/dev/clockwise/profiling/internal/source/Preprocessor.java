package dev.clockwise.profiling.internal.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Follows the directives of a source whose includes are in place. Only the driver knows which conditions hold, so the result has the
 * code of all branches, one after another.
 */
final class Preprocessor {
    private static final Pattern DIRECTIVE = Pattern.compile("\\s*#\\s*(\\w*)\\s*(.*)");
    private static final Pattern DEFINE_OPTION = Pattern.compile("-D\\s*([^=]+)(?:=(.*))?");
    private static final Pattern OTHER_PREPROCESSOR_OPTION = Pattern.compile("-(?:U|Wp,|Xclang|-|cl-std=CLC\\+\\+).*");
    private static final Pattern RARE_SPELLING = Pattern.compile("\\?\\?[=/'()!<>-]|%:|<%|<:");

    private final Macros macros = new Macros();
    private final List<String> result = new ArrayList<>();
    private final List<String> pending = new ArrayList<>();
    /** For each open condition, how many braces were open before it. */
    private final Deque<Integer> conditions = new ArrayDeque<>();

    private int openBraces;
    private String testedUndefined = "";

    private Preprocessor() {}

    static Tokens run(String text, List<String> options) throws UnreadableSourceException {
        Preprocessor preprocessor = new Preprocessor();
        for (String option : options) {
            Matcher define = DEFINE_OPTION.matcher(option.replace("\"", ""));
            if (define.matches()) {
                preprocessor.line("#define " + define.group(1) + " " + (define.group(2) == null ? 1 : define.group(2)));
            } else if (OTHER_PREPROCESSOR_OPTION.matcher(option).matches()) {
                throw new UnreadableSourceException("the option " + option + " may change what it means");
            }
        }
        for (String line : text.replace("\\\n", "").lines().toList()) {
            preprocessor.line(line);
        }
        preprocessor.flush();
        return new Tokens(preprocessor.result);
    }

    private void line(String line) throws UnreadableSourceException {
        if (RARE_SPELLING.matcher(line.replaceAll("\"[^\"]*+\"", "")).find()) {
            throw new UnreadableSourceException("it has digraphs or trigraphs");
        }
        Matcher directive = DIRECTIVE.matcher(line);
        if (directive.matches()) {
            follow(directive.group(1), directive.group(2).strip());
            return;
        }
        for (String word : Tokens.of(line).words()) {
            pending.add(word);
            openBraces += word.equals("{") ? 1 : word.equals("}") ? -1 : 0;
        }
    }

    private void follow(String directive, String operand) throws UnreadableSourceException {
        switch (directive) {
            case "define" -> {
                flush();
                String name = Tokens.of(operand).at(0);
                boolean isUnusedDefault = name.equals(testedUndefined) && macros.isCertainlyDefined(name);
                if (!isUnusedDefault) {
                    macros.define(operand, conditions.isEmpty());
                }
            }
            case "undef" -> {
                flush();
                macros.undefine(operand, conditions.isEmpty());
            }
            case "if", "ifdef", "ifndef" -> conditions.push(openBraces);
            case "else", "elif", "elifdef", "elifndef", "endif" -> {
                Integer before = directive.equals("endif") ? conditions.poll() : conditions.peek();
                if (before == null || before != openBraces) {
                    throw new UnreadableSourceException("a branch of an #if opens or closes a block");
                }
            }
            case "include" -> throw new UnreadableSourceException("only the driver can read " + operand);
            case "pragma" -> {
                if (operand.contains("_macro")) {
                    throw new UnreadableSourceException("a pragma changes a macro");
                }
            }
            default -> {}
        }
        testedUndefined = directive.equals("ifndef") ? operand : "";
    }

    private void flush() throws UnreadableSourceException {
        result.addAll(macros.expand(pending));
        pending.clear();
    }
}
