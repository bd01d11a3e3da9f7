package dev.clockwise.trace;

/** The OpenCL functions that Clockwise calls. All are in OpenCL 1.2. */
public enum ClCall {
    GET_PLATFORM_IDS("clGetPlatformIDs"),
    GET_PLATFORM_INFO("clGetPlatformInfo"),
    GET_DEVICE_IDS("clGetDeviceIDs"),
    GET_DEVICE_INFO("clGetDeviceInfo"),
    CREATE_SUB_DEVICES("clCreateSubDevices"),
    RETAIN_DEVICE("clRetainDevice"),
    CREATE_CONTEXT("clCreateContext"),
    GET_CONTEXT_INFO("clGetContextInfo"),
    RETAIN_CONTEXT("clRetainContext"),
    RELEASE_CONTEXT("clReleaseContext"),
    CREATE_QUEUE("clCreateCommandQueue"),
    GET_QUEUE_INFO("clGetCommandQueueInfo"),
    RETAIN_QUEUE("clRetainCommandQueue"),
    RELEASE_QUEUE("clReleaseCommandQueue"),
    CREATE_BUFFER("clCreateBuffer"),
    CREATE_SUB_BUFFER("clCreateSubBuffer"),
    CREATE_IMAGE("clCreateImage"),
    GET_IMAGE_FORMATS("clGetSupportedImageFormats"),
    GET_MEMORY_INFO("clGetMemObjectInfo"),
    GET_IMAGE_INFO("clGetImageInfo"),
    RETAIN_MEMORY("clRetainMemObject"),
    RELEASE_MEMORY("clReleaseMemObject"),
    CREATE_SAMPLER("clCreateSampler"),
    RELEASE_SAMPLER("clReleaseSampler"),
    CREATE_PROGRAM_WITH_SOURCE("clCreateProgramWithSource"),
    CREATE_PROGRAM_WITH_BINARY("clCreateProgramWithBinary"),
    BUILD_PROGRAM("clBuildProgram"),
    GET_PROGRAM_INFO("clGetProgramInfo"),
    GET_BUILD_INFO("clGetProgramBuildInfo"),
    RELEASE_PROGRAM("clReleaseProgram"),
    CREATE_KERNEL("clCreateKernel"),
    GET_KERNEL_INFO("clGetKernelInfo"),
    GET_KERNEL_ARG_INFO("clGetKernelArgInfo"),
    GET_KERNEL_GROUP_INFO("clGetKernelWorkGroupInfo"),
    SET_KERNEL_ARG("clSetKernelArg"),
    RELEASE_KERNEL("clReleaseKernel"),
    ENQUEUE_KERNEL("clEnqueueNDRangeKernel"),
    READ_BUFFER("clEnqueueReadBuffer"),
    WRITE_BUFFER("clEnqueueWriteBuffer"),
    READ_BUFFER_RECT("clEnqueueReadBufferRect"),
    WRITE_BUFFER_RECT("clEnqueueWriteBufferRect"),
    READ_IMAGE("clEnqueueReadImage"),
    WRITE_IMAGE("clEnqueueWriteImage"),
    COPY_BUFFER("clEnqueueCopyBuffer"),
    COPY_BUFFER_RECT("clEnqueueCopyBufferRect"),
    COPY_IMAGE("clEnqueueCopyImage"),
    COPY_BUFFER_TO_IMAGE("clEnqueueCopyBufferToImage"),
    COPY_IMAGE_TO_BUFFER("clEnqueueCopyImageToBuffer"),
    FILL_BUFFER("clEnqueueFillBuffer"),
    FILL_IMAGE("clEnqueueFillImage"),
    MAP_BUFFER("clEnqueueMapBuffer"),
    UNMAP("clEnqueueUnmapMemObject"),
    MIGRATE("clEnqueueMigrateMemObjects"),
    MARKER("clEnqueueMarkerWithWaitList"),
    BARRIER("clEnqueueBarrierWithWaitList"),
    FLUSH("clFlush"),
    FINISH("clFinish"),
    WAIT_FOR_EVENTS("clWaitForEvents"),
    GET_EVENT_INFO("clGetEventInfo"),
    GET_EVENT_PROFILING_INFO("clGetEventProfilingInfo"),
    RETAIN_EVENT("clRetainEvent"),
    RELEASE_EVENT("clReleaseEvent");

    private final String function;

    ClCall(String function) {
        this.function = function;
    }

    /** Returns the function's name in C. */
    @Override
    public String toString() {
        return function;
    }
}
