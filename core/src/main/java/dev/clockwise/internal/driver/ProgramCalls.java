package dev.clockwise.internal.driver;

import dev.clockwise.internal.util.Daemons;
import dev.clockwise.trace.ClCall;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_device_id;
import org.jocl.cl_program;

/** Makes, builds and reads programs. */
public record ProgramCalls(Driver driver) {
    // Address space: only the pages that are used take memory, until the thread ends.
    private static final long COMPILER_STACK_BYTES = 256L << 20;

    // Of OpenCL 3.0, which JOCL does not know.
    private static final int DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT = 0x1065;

    /** Compilers recurse for each term of an expression, and a native stack overflow kills the JVM without a trace. */
    static <T> T compiling(Supplier<T> call) {
        return Daemons.call("compiler", COMPILER_STACK_BYTES, call);
    }

    public Handle.Program fromSource(Handle.Context context, String source) {
        return driver.own(new Handle.Program(driver.create(
                ClCall.CREATE_PROGRAM_WITH_SOURCE,
                code -> CL.clCreateProgramWithSource(context.raw, 1, new String[] {source}, null, code))));
    }

    /** Takes one device only, because JOCL overwrites its stack when given more. A damaged binary crashes. */
    public Handle.Program fromBinary(Handle.Context context, DeviceSpec device, byte[] binary) {
        return driver.own(new Handle.Program(driver.create(
                ClCall.CREATE_PROGRAM_WITH_BINARY,
                code -> CL.clCreateProgramWithBinary(
                        context.raw,
                        1,
                        new cl_device_id[] {device.raw()},
                        new long[] {binary.length},
                        new byte[][] {binary},
                        new int[1],
                        code))));
    }

    /**
     * Builds for every device of the context. Returns 0, or the code with which the compiler refused the source or the options.
     *
     * @param mayRecurse whether it takes a {@linkplain #compiling deep stack}; listeners hear of the call on this thread either way
     */
    public int build(Handle.Program program, String options, boolean mayRecurse) {
        IntSupplier build = () -> CL.clBuildProgram(program.raw, 0, null, options, null, null);
        int code = driver.attempt(ClCall.BUILD_PROGRAM, mayRecurse ? () -> compiling(build::getAsInt) : build);
        if (code != CL.CL_SUCCESS && code != CL.CL_BUILD_PROGRAM_FAILURE && code != CL.CL_INVALID_BUILD_OPTIONS) {
            throw Codes.exception(ClCall.BUILD_PROGRAM.toString(), code);
        }
        return code;
    }

    /** Returns what the compilers said. */
    public String log(Handle.Program program, List<DeviceSpec> devices) {
        Set<String> logs = new LinkedHashSet<>();
        for (DeviceSpec device : devices) {
            logs.add(buildQuery(program.raw, device).text(CL.CL_PROGRAM_BUILD_LOG));
        }
        return String.join("\n", logs).strip();
    }

    public List<String> kernelNames(Handle.Program program) {
        Query query = query(program.raw);
        if (query.longValue(CL.CL_PROGRAM_NUM_KERNELS) == 0) {
            return List.of();
        }
        return Arrays.stream(query.text(CL.CL_PROGRAM_KERNEL_NAMES).split(";")).toList();
    }

    /** Returns the binary of a program that was built for one device. */
    public byte[] binary(Handle.Program program) {
        // PoCL compiles each kernel to answer this.
        Query.Getter deep = (p, n, v, r) -> compiling(() -> CL.clGetProgramInfo(program.raw, p, n, v, r));
        int size =
                Math.toIntExact(new Query(driver, ClCall.GET_PROGRAM_INFO, deep).longValue(CL.CL_PROGRAM_BINARY_SIZES));
        // Direct memory, because the driver may compile for a long while before it copies.
        ByteBuffer memory = ByteBuffer.allocateDirect(size);
        byte[] binary = new byte[size];
        if (size > 0) {
            query(program.raw).handles(CL.CL_PROGRAM_BINARIES, Pointer.to(memory));
            memory.get(0, binary);
        }
        return binary;
    }

    /** Returns whether a program must be replaced once its binary has been read. */
    public boolean isSpoiledByReadingBinary(Handle.Program program, DeviceSpec device) {
        return device.quirks().binarySpoilsGlobals()
                && !device.version().startsWith("OpenCL 1.")
                && buildQuery(program.raw, device).longValue(CL.CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) > 0;
    }

    /** Returns whether a kernel's range may end in a short group, which takes OpenCL C 2.0 and a device that can. */
    boolean allowsUnevenGroups(Handle.Kernel kernel, DeviceSpec device) {
        String options = buildQuery(programOf(kernel), device).text(CL.CL_PROGRAM_BUILD_OPTIONS);
        int language = options.lastIndexOf("-cl-std=");
        if (language < 0
                || options.startsWith("-cl-std=CL1", language)
                || options.contains("-cl-uniform-work-group-size")
                || device.version().startsWith("OpenCL 1.")) {
            return false;
        }
        Query query =
                new Query(driver, ClCall.GET_DEVICE_INFO, (p, n, v, r) -> CL.clGetDeviceInfo(device.raw(), p, n, v, r));
        return device.version().startsWith("OpenCL 2.") || query.intValue(DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != 0;
    }

    String sourceOf(Handle.Kernel kernel) {
        return query(programOf(kernel)).text(CL.CL_PROGRAM_SOURCE);
    }

    private cl_program programOf(Handle.Kernel kernel) {
        cl_program program = new cl_program();
        new Query(driver, ClCall.GET_KERNEL_INFO, (p, n, v, r) -> CL.clGetKernelInfo(kernel.raw, p, n, v, r))
                .handles(CL.CL_KERNEL_PROGRAM, program);
        return program;
    }

    private Query buildQuery(cl_program program, DeviceSpec device) {
        return new Query(
                driver,
                ClCall.GET_BUILD_INFO,
                (p, n, v, r) -> CL.clGetProgramBuildInfo(program, device.raw(), p, n, v, r));
    }

    private Query query(cl_program program) {
        return new Query(driver, ClCall.GET_PROGRAM_INFO, (p, n, v, r) -> CL.clGetProgramInfo(program, p, n, v, r));
    }
}
