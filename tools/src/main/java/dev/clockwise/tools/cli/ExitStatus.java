package dev.clockwise.tools.cli;

/** How the command ends, apart from 0. As with diff and grep, 1 is an answer and 2 is an error. */
final class ExitStatus {
    static final int DIFFERENT = 1;
    static final int ERROR = 2;
    static final int CRASHED = 3;
    static final int TIMED_OUT = 4;

    private ExitStatus() {}
}
