package dev.clockwise.tools.agent;

import com.google.errorprone.annotations.Immutable;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.ResourceKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that the agent hooks, with their slots in {@code cl_icd_dispatch} and the positions of their arguments. */
enum Hooked {
    CREATE_QUEUE(9, ClCall.CREATE_QUEUE, ResourceKind.QUEUE, 3),
    CREATE_QUEUE_WITH_PROPERTIES(123, "clCreateCommandQueueWithProperties", ResourceKind.QUEUE, 3),
    CREATE_BUFFER(14, ClCall.CREATE_BUFFER, ResourceKind.BUFFER, 4),
    CREATE_BUFFER_WITH_PROPERTIES(146, ClCall.CREATE_BUFFER, ResourceKind.BUFFER, 5),
    CREATE_SUB_BUFFER(82, ClCall.CREATE_SUB_BUFFER, ResourceKind.BUFFER, 4),
    CREATE_IMAGE(96, ClCall.CREATE_IMAGE, ResourceKind.IMAGE, 5),
    CREATE_IMAGE_2D(15, ClCall.CREATE_IMAGE, ResourceKind.IMAGE, 7),
    CREATE_IMAGE_3D(16, ClCall.CREATE_IMAGE, ResourceKind.IMAGE, 9),
    CREATE_IMAGE_WITH_PROPERTIES(147, ClCall.CREATE_IMAGE, ResourceKind.IMAGE, 6),
    CREATE_PROGRAM_WITH_SOURCE(26, ClCall.CREATE_PROGRAM_WITH_SOURCE, ResourceKind.PROGRAM, 4),
    CREATE_PROGRAM_WITH_BINARY(27, ClCall.CREATE_PROGRAM_WITH_BINARY, ResourceKind.PROGRAM, 6),
    LINK_PROGRAM(99, "clLinkProgram", ResourceKind.PROGRAM, 8),
    CREATE_KERNEL(34, ClCall.CREATE_KERNEL, ResourceKind.KERNEL, 2),
    CREATE_USER_EVENT(84, "clCreateUserEvent", ResourceKind.EVENT, 1),

    RETAIN_QUEUE(10, ClCall.RETAIN_QUEUE, Role.RETAIN),
    RETAIN_MEMORY(17, ClCall.RETAIN_MEMORY, Role.RETAIN),
    RETAIN_PROGRAM(28, "clRetainProgram", Role.RETAIN),
    RETAIN_KERNEL(36, "clRetainKernel", Role.RETAIN),
    RETAIN_EVENT(43, ClCall.RETAIN_EVENT, Role.RETAIN),
    RELEASE_QUEUE(11, ClCall.RELEASE_QUEUE, Role.RELEASE),
    RELEASE_MEMORY(18, ClCall.RELEASE_MEMORY, Role.RELEASE),
    RELEASE_PROGRAM(29, ClCall.RELEASE_PROGRAM, Role.RELEASE),
    RELEASE_KERNEL(37, ClCall.RELEASE_KERNEL, Role.RELEASE),
    RELEASE_EVENT(44, ClCall.RELEASE_EVENT, Role.RELEASE),

    BUILD_PROGRAM(30, ClCall.BUILD_PROGRAM, Role.BUILD),
    COMPILE_PROGRAM(98, "clCompileProgram", Role.BUILD),
    SET_KERNEL_ARG(38, ClCall.SET_KERNEL_ARG, Role.PREPARE),
    FLUSH(46, ClCall.FLUSH, Role.PREPARE),
    EVENT_PROFILING_INFO(45, ClCall.GET_EVENT_PROFILING_INFO, Role.PREPARE),
    FINISH(47, ClCall.FINISH, Role.WAIT),
    WAIT_FOR_EVENTS(41, ClCall.WAIT_FOR_EVENTS, Role.WAIT),

    CONTEXT_INFO(8, ClCall.GET_CONTEXT_INFO, Role.QUERY),
    QUEUE_INFO(12, ClCall.GET_QUEUE_INFO, Role.QUERY),
    MEMORY_INFO(20, ClCall.GET_MEMORY_INFO, Role.QUERY),
    KERNEL_INFO(39, ClCall.GET_KERNEL_INFO, Role.QUERY),
    EVENT_INFO(42, ClCall.GET_EVENT_INFO, Role.QUERY),

    LAUNCH(59, ClCall.ENQUEUE_KERNEL, CommandKind.KERNEL, 8, Size.NONE),
    TASK(60, "clEnqueueTask", CommandKind.KERNEL, 4, Size.NONE),
    READ_BUFFER(48, ClCall.READ_BUFFER, CommandKind.READ, 8, Size.bytes(4)),
    WRITE_BUFFER(49, ClCall.WRITE_BUFFER, CommandKind.WRITE, 8, Size.bytes(4)),
    COPY_BUFFER(50, ClCall.COPY_BUFFER, CommandKind.COPY, 8, Size.bytes(5)),
    FILL_BUFFER(102, ClCall.FILL_BUFFER, CommandKind.FILL, 8, Size.bytes(5)),
    MAP_BUFFER(56, ClCall.MAP_BUFFER, CommandKind.MAP, 8, Size.bytes(5)),
    READ_BUFFER_RECT(86, ClCall.READ_BUFFER_RECT, CommandKind.READ, 13, Size.box(5)),
    WRITE_BUFFER_RECT(87, ClCall.WRITE_BUFFER_RECT, CommandKind.WRITE, 13, Size.box(5)),
    COPY_BUFFER_RECT(88, ClCall.COPY_BUFFER_RECT, CommandKind.COPY, 12, Size.box(5)),
    READ_IMAGE(51, ClCall.READ_IMAGE, CommandKind.READ, 10, Size.pixels(4, 1)),
    WRITE_IMAGE(52, ClCall.WRITE_IMAGE, CommandKind.WRITE, 10, Size.pixels(4, 1)),
    COPY_IMAGE(53, ClCall.COPY_IMAGE, CommandKind.COPY, 8, Size.pixels(5, 1)),
    COPY_IMAGE_TO_BUFFER(54, ClCall.COPY_IMAGE_TO_BUFFER, CommandKind.COPY, 8, Size.pixels(4, 1)),
    COPY_BUFFER_TO_IMAGE(55, ClCall.COPY_BUFFER_TO_IMAGE, CommandKind.COPY, 8, Size.pixels(5, 2)),
    FILL_IMAGE(103, ClCall.FILL_IMAGE, CommandKind.FILL, 7, Size.pixels(4, 1)),
    MAP_IMAGE(57, "clEnqueueMapImage", CommandKind.MAP, 10, Size.pixels(5, 1)),
    UNMAP(58, ClCall.UNMAP, CommandKind.UNMAP, 5, Size.NONE),
    MIGRATE(104, ClCall.MIGRATE, CommandKind.MIGRATE, 6, Size.NONE),
    OLD_MARKER(62, ClCall.MARKER, CommandKind.MARKER, 1, Size.NONE),
    MARKER(105, ClCall.MARKER, CommandKind.MARKER, 3, Size.NONE),
    BARRIER(106, ClCall.BARRIER, CommandKind.MARKER, 3, Size.NONE);

    static final List<Hooked> ALL = List.of(values());
    static final int NOWHERE = -1;

    enum Role {
        CREATE,
        RETAIN,
        RELEASE,
        BUILD,
        PREPARE,
        WAIT,
        QUERY,
        ENQUEUE
    }

    /** Where a command gives its size: as bytes, or as a region, which may count the pixels of an image. */
    @Immutable
    record Size(int bytesAt, int regionAt, int imageAt) {
        static final Size NONE = new Size(NOWHERE, NOWHERE, NOWHERE);

        static Size bytes(int at) {
            return new Size(at, NOWHERE, NOWHERE);
        }

        static Size box(int regionAt) {
            return new Size(NOWHERE, regionAt, NOWHERE);
        }

        static Size pixels(int regionAt, int imageAt) {
            return new Size(NOWHERE, regionAt, imageAt);
        }
    }

    final int slot;
    final String function;
    final @Nullable ClCall call;
    final Role role;
    final @Nullable ResourceKind made;
    final @Nullable CommandKind command;
    final int eventAt;
    final int errorAt;
    final Size size;

    Hooked(int slot, Object name, Role role) {
        this(slot, name, role, null, null, NOWHERE, NOWHERE, Size.NONE);
    }

    Hooked(int slot, Object name, ResourceKind made, int errorAt) {
        this(slot, name, Role.CREATE, made, null, NOWHERE, errorAt, Size.NONE);
    }

    Hooked(int slot, Object name, CommandKind command, int eventAt, Size size) {
        this(
                slot,
                name,
                Role.ENQUEUE,
                null,
                command,
                eventAt,
                command == CommandKind.MAP ? eventAt + 1 : NOWHERE,
                size);
    }

    /** The name is a {@link ClCall} where there is one. */
    Hooked(
            int slot,
            Object name,
            Role role,
            @Nullable ResourceKind made,
            @Nullable CommandKind command,
            int eventAt,
            int errorAt,
            Size size) {
        this.slot = slot;
        this.function = name.toString();
        this.call = name instanceof ClCall known ? known : null;
        this.role = role;
        this.made = made;
        this.command = command;
        this.eventAt = eventAt;
        this.errorAt = errorAt;
        this.size = size;
    }

    /** Returns whether its third argument says if it blocks. */
    boolean mayBlock() {
        return command == CommandKind.READ || command == CommandKind.WRITE || command == CommandKind.MAP;
    }
}
