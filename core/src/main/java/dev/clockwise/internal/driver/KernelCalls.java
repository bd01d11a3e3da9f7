package dev.clockwise.internal.driver;

import dev.clockwise.internal.util.CallMemory;
import dev.clockwise.internal.util.Words;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.Extent;
import java.util.List;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/** Makes kernels, reads their signatures and sets their arguments. */
public record KernelCalls(Driver driver) {

    /** Where a parameter's value lives, or which way an image goes. */
    public enum Space {
        GLOBAL,
        CONSTANT,
        LOCAL,
        PRIVATE,
        READ_IMAGE,
        WRITE_IMAGE,
        READ_WRITE_IMAGE
    }

    /** A parameter as the driver reports it, with typedefs unresolved. */
    public record Declared(String name, String type, Space space) {}

    /** What a kernel needs of, and may use on, one device. */
    public record Limits(
            long maxGroupSize,
            long preferredMultiple,
            long localBytes,
            long privateBytes,
            @Nullable Extent requiredGroup,
            boolean unevenGroups,
            boolean mayHideRequiredGroup) {}

    public Handle.Kernel create(Handle.Program program, String name, Quirks quirks) {
        return driver.own(new Handle.Kernel(driver.create(
                ClCall.CREATE_KERNEL,
                code -> quirks.compilesInCreateKernel()
                        ? ProgramCalls.compiling(() -> CL.clCreateKernel(program.raw, name, code))
                        : CL.clCreateKernel(program.raw, name, code))));
    }

    public List<Declared> parameters(Handle.Kernel kernel) {
        int count = new Query(
                        driver, ClCall.GET_KERNEL_INFO, (p, n, v, r) -> CL.clGetKernelInfo(kernel.raw, p, n, v, r))
                .intValue(CL.CL_KERNEL_NUM_ARGS);
        return IntStream.range(0, count).mapToObj(i -> parameter(kernel, i)).toList();
    }

    private Declared parameter(Handle.Kernel kernel, int index) {
        Query query = new Query(
                driver,
                ClCall.GET_KERNEL_ARG_INFO,
                (p, n, v, r) -> CL.clGetKernelArgInfo(kernel.raw, index, p, n, v, r));
        String type = query.text(CL.CL_KERNEL_ARG_TYPE_NAME);
        Space space = switch (query.intValue(CL.CL_KERNEL_ARG_ACCESS_QUALIFIER)) {
            case CL.CL_KERNEL_ARG_ACCESS_READ_ONLY -> Space.READ_IMAGE;
            case CL.CL_KERNEL_ARG_ACCESS_WRITE_ONLY -> Space.WRITE_IMAGE;
            case CL.CL_KERNEL_ARG_ACCESS_READ_WRITE -> Space.READ_WRITE_IMAGE;
            default ->
                switch (query.intValue(CL.CL_KERNEL_ARG_ADDRESS_QUALIFIER)) {
                    case CL.CL_KERNEL_ARG_ADDRESS_GLOBAL -> Space.GLOBAL;
                    case CL.CL_KERNEL_ARG_ADDRESS_CONSTANT -> Space.CONSTANT;
                    case CL.CL_KERNEL_ARG_ADDRESS_LOCAL -> Space.LOCAL;
                    default -> Space.PRIVATE;
                };
        };
        return new Declared(query.text(CL.CL_KERNEL_ARG_NAME), type, space);
    }

    /** Call this before any argument is set, so that the local memory is the kernel's own. */
    public Limits limits(Handle.Kernel kernel, DeviceSpec device) {
        Query query = new Query(
                driver,
                ClCall.GET_KERNEL_GROUP_INFO,
                (p, n, v, r) -> CL.clGetKernelWorkGroupInfo(kernel.raw, device.raw(), p, n, v, r));
        long[] required = query.longValues(CL.CL_KERNEL_COMPILE_WORK_GROUP_SIZE, 3);
        return new Limits(
                device.quirks().understatesGroupSize()
                        ? device.maxGroupSize()
                        : query.longValue(CL.CL_KERNEL_WORK_GROUP_SIZE),
                Math.max(1, query.longValue(CL.CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)),
                query.longValue(CL.CL_KERNEL_LOCAL_MEM_SIZE),
                query.longValue(CL.CL_KERNEL_PRIVATE_MEM_SIZE),
                required[0] == 0 ? null : new Extent(required[0], required[1], required[2]),
                driver.programs().allowsUnevenGroups(kernel, device),
                device.quirks().remote() && driver.programs().sourceOf(kernel).contains("reqd_work_group_size"));
    }

    /** Sets a buffer, image or sampler, or with null a null pointer. JOCL runs in 64-bit processes only. */
    public void setHandle(Handle.Kernel kernel, int index, @Nullable Handle handle) {
        setBytes(kernel, index, Words.bytesOf(handle == null ? 0 : handle.address, Long.BYTES));
    }

    public void setBytes(Handle.Kernel kernel, int index, byte[] value) {
        try (CallMemory memory = new CallMemory(Math.ceilDiv(value.length, Long.BYTES))) {
            driver.invoke(ClCall.SET_KERNEL_ARG, kernel.address, index, value.length, memory.put(value));
        }
    }

    public void setLocal(Handle.Kernel kernel, int index, long bytes) {
        driver.invoke(ClCall.SET_KERNEL_ARG, kernel.address, index, bytes, 0);
    }
}
