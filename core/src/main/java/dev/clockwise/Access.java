package dev.clockwise;

/** What kernels may do with a buffer or an image. The host may always read and write it. */
public enum Access {
    READ_WRITE(1),
    WRITE_ONLY(2),
    READ_ONLY(4);

    final long flag;

    Access(long flag) {
        this.flag = flag;
    }

    static Access ofFlags(long flags) {
        return (flags & READ_ONLY.flag) != 0 ? READ_ONLY : (flags & WRITE_ONLY.flag) != 0 ? WRITE_ONLY : READ_WRITE;
    }
}
