package dev.clockwise.profiling.internal.diagnosis;

import dev.clockwise.profiling.model.Finding;

/** Words cures for a program that calls OpenCL itself. */
final class OpenClCures {
    private OpenClCures() {}

    static Finding reworded(Finding finding) {
        return new Finding(
                finding.kind(),
                finding.cause(),
                finding.evidence(),
                finding.atStake(),
                cure(finding),
                finding.commands(),
                finding.site(),
                finding.stretch());
    }

    private static String cure(Finding finding) {
        return switch (finding.kind()) {
            case FIRST_LAUNCH ->
                "Before you start the clock, launch each kernel once with the same sizes and call clFinish.";
            case WAIT_IN_TRANSFER ->
                "Tune those kernels, not the transfer. Call clFinish before you time a read, or read with CL_FALSE and wait later.";
            case SYNC_EVERY_LAUNCH ->
                "Enqueue many launches and call clFinish once. Keep their events and call clGetEventProfilingInfo afterwards. In a solver, read the residual only every tenth round or so.";
            case LAUNCH_BOUND ->
                "Give each clEnqueueNDRangeKernel more work: a larger global_work_size, a loop in the kernel, or two kernels in one.";
            case TRANSFER_BOUND -> "Keep data in its cl_mem between kernels, or move only the part that is needed.";
            case HOST_ROUND_TRIP ->
                "Use the same cl_mem again, or copy on the device with clEnqueueCopyBuffer or clEnqueueCopyBufferToImage.";
            case LOW_PARALLELISM ->
                "Give each element a work-item of its own in global_work_size, and keep local_work_size small enough to give every unit a group.";
            case NO_OVERLAP ->
                "If the work is independent, enqueue it on several queues, and call clFlush on all before clFinish on any.";
            case UNSTABLE_TIMING ->
                "Warm the device up, repeat the launch many times, and compare medians. The command clockwise time does so for one kernel.";
            case UNRELIABLE_TIMESTAMPS ->
                "Time many launches and a clFinish by the host's clock, and update the driver.";
            case REPEATED_BUILD -> "Call clBuildProgram once, and keep the cl_program.";
            case RESOURCE_GROWTH ->
                "Release each one in the loop that makes it: clReleaseEvent, clReleaseMemObject, clReleaseKernel and so on. Pass null for an event that you do not need.";
            case SMALL_TRANSFERS ->
                "Gather the pieces, and move them with one clEnqueueWriteBuffer or clEnqueueReadBuffer.";
            case ALLOCATION_CHURN -> "Call clCreateBuffer once for each buffer, outside the loop.";
            case REPEATED_UPLOAD ->
                "Upload it once and keep the cl_mem. If kernels change it, keep a second on the device and use clEnqueueCopyBuffer or clEnqueueFillBuffer.";
            case POOR_GROUP_SIZE ->
                "Give a local_work_size of about 128, round global_work_size up to a multiple of it, and let the extra work-items return.";
            case PRIVATE_MEMORY -> "Do without the private array, or move it to local memory.";
            case FAILED_CALL -> finding.cure();
        };
    }
}
