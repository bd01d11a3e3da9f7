package dev.clockwise.internal.driver;

import dev.clockwise.trace.ClCall;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_device_id;

/** Makes, builds and reads programs. */
public final class ProgramCalls {
    private final Driver driver;

    ProgramCalls(Driver driver) {
        this.driver = driver;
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

    /** Builds for every device of the context. Returns 0, or the code with which the compiler refused the source or the options. */
    public int build(Handle.Program program, String options) {
        int code = driver.attempt(
                ClCall.BUILD_PROGRAM, () -> CL.clBuildProgram(program.raw, 0, null, options, null, null));
        if (code != CL.CL_SUCCESS && code != CL.CL_BUILD_PROGRAM_FAILURE && code != CL.CL_INVALID_BUILD_OPTIONS) {
            throw Codes.exception(ClCall.BUILD_PROGRAM.toString(), code);
        }
        return code;
    }

    /** Returns what the compilers said. */
    public String log(Handle.Program program, List<DeviceSpec> devices) {
        Set<String> logs = new LinkedHashSet<>();
        for (DeviceSpec device : devices) {
            Query.Getter getter = (p, n, v, r) -> CL.clGetProgramBuildInfo(program.raw, device.raw(), p, n, v, r);
            logs.add(new Query(driver, ClCall.GET_BUILD_INFO, getter).text(CL.CL_PROGRAM_BUILD_LOG));
        }
        return String.join("\n", logs).strip();
    }

    public List<String> kernelNames(Handle.Program program) {
        Query query = query(program);
        if (query.longValue(CL.CL_PROGRAM_NUM_KERNELS) == 0) {
            return List.of();
        }
        return Arrays.stream(query.text(CL.CL_PROGRAM_KERNEL_NAMES).split(";")).toList();
    }

    /** Returns the binary of a program that was built for one device. */
    public byte[] binary(Handle.Program program) {
        int size = Math.toIntExact(query(program).longValue(CL.CL_PROGRAM_BINARY_SIZES));
        // Direct memory, because the driver may compile for a long while before it copies.
        ByteBuffer memory = ByteBuffer.allocateDirect(size);
        byte[] binary = new byte[size];
        if (size > 0) {
            query(program).handles(CL.CL_PROGRAM_BINARIES, Pointer.to(memory));
            memory.get(0, binary);
        }
        return binary;
    }

    private Query query(Handle.Program program) {
        return new Query(driver, ClCall.GET_PROGRAM_INFO, (p, n, v, r) -> CL.clGetProgramInfo(program.raw, p, n, v, r));
    }
}
