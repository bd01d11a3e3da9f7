package dev.clockwise.internal.signal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.clockwise.internal.util.CallMemory;
import dev.clockwise.internal.util.Downcall;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;

/**
 * Makes a kernel's integer division by zero harmless, as OpenCL defines it. On x86 the instruction traps, and PoCL
 * relies on a handler of its own, which the guard keeps out because it swallows Java's divisions too.
 *
 * <p>This handler steps over the instruction on a driver's threads, and leaves every other signal to the handler before
 * it. It knows those threads by their name, which Linux passes on from the guard's thread that started them. It is
 * machine code, because Java cannot run in the handler of a thread that was running Java.
 */
final class DivisionHandler {
    static final String THREAD = "driver";

    private static final int SIGFPE = 8;
    private static final int SIGACTION_WORDS = 19;
    private static final int PAGE_BYTES = 4096;
    private static final int READ_WRITE = 3;
    private static final int READ_EXECUTE = 5;
    private static final int PRIVATE_ANONYMOUS = 0x22;

    /** Each line is the bytes of some instructions, and their source. The thread's name and a handler follow. */
    private static final String CODE = """
        4989f04989f9                 mov r8, rsi; mov r9, rdi                             # keep the signal and its details
        50504889e6                   push rax; push rax; mov rsi, rsp
        bf10000000b89d0000000f05     mov edi, 16; mov eax, 157; syscall                   # prctl(PR_GET_NAME)
        58594c89c64c89cf             pop rax; pop rcx; mov rsi, r8; mov rdi, r9
        4833055400000048330d55000000 xor rax, [rip+name]; xor rcx, [rip+name+8]
        4809c87542                   or rax, rcx; jne other
        837e0801753c                 cmp dword ptr [rsi+8], 1; jne other                  # is it FPE_INTDIV?
        488bb2a8000000               mov rsi, [rdx+168]                                   # where the thread trapped
        ac0c013cf775f9               prefix: lodsb; or al, 1; cmp al, 0xF7; jne prefix    # up to the opcode of div or idiv
        ac88c180f9c0731e             lodsb; mov cl, al; cmp cl, 0xC0; jae done            # ModRM: a register operand
        24073c047503                 and al, 7; cmp al, 4; jne base
        ac2407                       lodsb; and al, 7                                     # a SIB byte
        80f980730980f9407308         base: cmp cl, 0x80; jae four; cmp cl, 0x40; jae one
        3c057507                     cmp al, 5; jne done
        4883c603                     four: add rsi, 3                                     # bytes of displacement
        48ffc6                       one: inc rsi
        4889b2a8000000c3             done: mov [rdx+168], rsi; ret
        ff2510000000                 other: jmp [rip+name+16]
        """;

    private static boolean installed;

    private DivisionHandler() {}

    static void installOnce() {
        if (installed || !System.getProperty("os.arch").equals("amd64")) {
            return;
        }
        installed = true;
        try (CallMemory memory = new CallMemory(SIGACTION_WORDS)) {
            long action = memory.reserve(SIGACTION_WORDS);
            Libc.call("sigaction", SIGFPE, 0, action);
            long page = Libc.call("mmap", 0, PAGE_BYTES, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0);
            if (page == -1 || !load(page, code(memory.longAt(action)))) {
                throw new IllegalStateException("The system gave no executable memory for a signal handler");
            }
            // Only the handler's address changes, which is the first word.
            Downcall.memoryAt(action, Long.BYTES).copyFrom(MemorySegment.ofArray(new long[] {page}));
            Libc.call("sigaction", SIGFPE, action, 0);
        }
    }

    private static byte[] code(long otherHandler) {
        ByteBuffer code = ByteBuffer.allocate(PAGE_BYTES).order(ByteOrder.nativeOrder());
        for (String line : CODE.split("\n", 0)) {
            code.put(HexFormat.of().parseHex(line, 0, line.indexOf(' ')));
        }
        // Linux keeps 15 characters of a name.
        return code.put(Thread.currentThread().getName().getBytes(US_ASCII), 0, 15)
                .put((byte) 0)
                .putLong(otherHandler)
                .array();
    }

    private static boolean load(long page, byte[] code) {
        Downcall.memoryAt(page, PAGE_BYTES).copyFrom(MemorySegment.ofArray(code));
        return Libc.succeeds("mprotect", page, PAGE_BYTES, READ_EXECUTE);
    }
}
