package dev.clockwise.error;

/** The compiler refused a program. The message holds its log, which names the user's own files and lines. */
public final class BuildException extends ClException {
    private static final long serialVersionUID = 1;

    private final String log;

    public BuildException(int code, String summary, String log) {
        super(code, summary + "\n" + log, null);
        this.log = log;
    }

    /** Returns what the compiler printed. */
    public String log() {
        return log;
    }
}
