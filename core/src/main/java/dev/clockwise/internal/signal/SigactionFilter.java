package dev.clockwise.internal.signal;

import dev.clockwise.internal.util.CallMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A seccomp filter that turns each attempt to set a signal handler into a success that does nothing. It ends with its
 * thread and the threads that the driver starts from that; the rest of the process never has it.
 */
final class SigactionFilter {
    /** The system calls of a processor, and the value by which seccomp names it. */
    private record Abi(int auditArch, int rtSigaction, long seccomp) {}

    private static final @Nullable Abi ABI = switch (System.getProperty("os.arch")) {
        case "amd64" -> new Abi(0xC000003E, 13, 317);
        case "aarch64" -> new Abi(0xC00000B7, 134, 277);
        default -> null;
    };

    private static final int PR_SET_NO_NEW_PRIVS = 38;
    private static final long SET_MODE_FILTER = 1;
    // Without this flag older kernels slow the thread down with speculation mitigations.
    private static final long FLAG_SPEC_ALLOW = 4;
    private static final int RETURN_ALLOW = 0x7FFF0000;
    private static final int RETURN_SUCCESS = 0x00050000;
    private static final int LAST_STANDARD_SIGNAL = 31;

    // Offsets into the kernel's seccomp_data.
    private static final int NUMBER = 0;
    private static final int ARCH = 4;
    private static final int SIGNAL = 16;
    private static final int ACTION_LOW = 24;
    private static final int ACTION_HIGH = 28;

    // Classic BPF operations.
    private static final int LOAD = 0x20;
    private static final int IF_EQUAL = 0x15;
    private static final int IF_GREATER = 0x25;
    private static final int RETURN = 0x06;

    private SigactionFilter() {}

    /** Filters the current thread, and returns false if that cannot be done. */
    static boolean install() {
        // A filtered thread cannot run setuid programs, and NVIDIA's driver needs one to make a missing device file.
        boolean needsModprobe = Files.exists(Path.of("/usr/bin/nvidia-modprobe"))
                && Files.exists(Path.of("/proc/driver/nvidia"))
                && !Files.exists(Path.of("/dev/nvidia-uvm"));
        return ABI != null && !needsModprobe && install(ABI);
    }

    private static boolean install(Abi abi) {
        // Each row: operation, rows to skip if true, rows to skip if false, operand.
        int[][] program = {
            {LOAD, 0, 0, ARCH},
            {IF_EQUAL, 0, 9, abi.auditArch},
            {LOAD, 0, 0, NUMBER},
            {IF_EQUAL, 0, 7, abi.rtSigaction},
            {LOAD, 0, 0, SIGNAL},
            {IF_GREATER, 5, 0, LAST_STANDARD_SIGNAL},
            {LOAD, 0, 0, ACTION_LOW},
            {IF_EQUAL, 0, 2, 0},
            {LOAD, 0, 0, ACTION_HIGH},
            {IF_EQUAL, 1, 0, 0},
            {RETURN, 0, 0, RETURN_SUCCESS},
            {RETURN, 0, 0, RETURN_ALLOW},
        };
        ByteBuffer rows = ByteBuffer.allocate(program.length * Long.BYTES).order(ByteOrder.nativeOrder());
        for (int[] row : program) {
            rows.putShort((short) row[0]).put((byte) row[1]).put((byte) row[2]).putInt(row[3]);
        }
        try (CallMemory memory = new CallMemory(program.length + 2)) {
            long header = memory.put(new long[] {program.length, memory.put(rows.array())});
            return Libc.succeeds("prctl", PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L)
                    && (Libc.succeeds("syscall", abi.seccomp, SET_MODE_FILTER, FLAG_SPEC_ALLOW, header)
                            || Libc.succeeds("syscall", abi.seccomp, SET_MODE_FILTER, 0L, header));
        }
    }
}
