package dev.clockwise.trace;

/**
 * Which queue something ran on.
 *
 * @param id unique in this JVM
 * @param internal whether Clockwise made the queue for itself, to prepare new memory or to unmap
 */
public record QueueInfo(long id, String name, DeviceInfo device, boolean inOrder, boolean internal) {}
