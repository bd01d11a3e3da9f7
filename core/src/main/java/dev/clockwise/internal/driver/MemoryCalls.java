package dev.clockwise.internal.driver;

import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.ResourceKind;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_buffer_region;
import org.jocl.cl_image_desc;
import org.jocl.cl_image_format;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/** Makes and adopts buffers, images and samplers. */
public record MemoryCalls(Driver driver) {

    /** An image as OpenCL describes it: the codes of its type and format, and sizes that are 0 where unused. */
    public record ImageSpec(int type, int order, int channel, long width, long height, long depth, long layers) {}

    /** What the driver says of a memory object of the application's. */
    public record MemoryFacts(
            long bytes, long flags, @Nullable ImageSpec image) {}

    /** Makes a buffer, which starts as a copy of {@code contents} if given. */
    public Handle.Memory createBuffer(
            Handle.Context context, long access, long bytes, @Nullable MemorySegment contents) {
        long flags = access | (contents == null ? 0 : CL.CL_MEM_COPY_HOST_PTR);
        return create(context, ResourceKind.BUFFER, flags, bytes, contents == null ? null : pointerTo(contents));
    }

    /** The segment is of a writable array, or is native memory of under 2 GiB that no other thread can free. */
    private static Pointer pointerTo(MemorySegment segment) {
        Object array = segment.heapBase().orElse(null);
        if (array == null) {
            return Pointer.to(segment.asByteBuffer());
        }
        Pointer start = array instanceof float[] floats
                ? Pointer.to(floats)
                : array instanceof int[] ints
                        ? Pointer.to(ints)
                        : array instanceof double[] doubles
                                ? Pointer.to(doubles)
                                : array instanceof long[] longs
                                        ? Pointer.to(longs)
                                        : array instanceof short[] shorts
                                                ? Pointer.to(shorts)
                                                : array instanceof char[] chars
                                                        ? Pointer.to(chars)
                                                        : Pointer.to((byte[]) array);
        return start.withByteOffset(segment.address());
    }

    public Handle.Memory createPinned(Handle.Context context, ResourceKind kind, long bytes) {
        return create(context, kind, CL.CL_MEM_READ_WRITE | CL.CL_MEM_ALLOC_HOST_PTR, bytes, null);
    }

    private Handle.Memory create(
            Handle.Context context, ResourceKind kind, long flags, long bytes, @Nullable Pointer contents) {
        cl_mem made = driver.create(
                ClCall.CREATE_BUFFER, code -> CL.clCreateBuffer(context.raw, flags, bytes, contents, code));
        return driver.own(new Handle.Memory(made, kind, bytes, false));
    }

    public Handle.Memory createSubBuffer(Handle.Memory parent, long offset, long bytes) {
        cl_buffer_region region = new cl_buffer_region(offset, bytes);
        cl_mem made = driver.create(
                ClCall.CREATE_SUB_BUFFER,
                code -> CL.clCreateSubBuffer(parent.raw, 0, CL.CL_BUFFER_CREATE_TYPE_REGION, region, code));
        return driver.own(new Handle.Memory(made, parent));
    }

    public Handle.Memory createImage(Handle.Context context, long access, ImageSpec spec, long bytes) {
        cl_image_format format = new cl_image_format();
        format.image_channel_order = spec.order;
        format.image_channel_data_type = spec.channel;
        cl_image_desc description = new cl_image_desc();
        description.image_type = spec.type;
        description.image_width = spec.width;
        description.image_height = spec.height;
        description.image_depth = spec.depth;
        description.image_array_size = spec.layers;
        cl_mem made = driver.create(
                ClCall.CREATE_IMAGE, code -> CL.clCreateImage(context.raw, access, format, description, null, code));
        return driver.own(new Handle.Memory(made, ResourceKind.IMAGE, bytes, false));
    }

    public boolean supports(Handle.Context context, long access, ImageSpec spec) {
        int[] count = new int[1];
        driver.call(
                ClCall.GET_IMAGE_FORMATS,
                () -> CL.clGetSupportedImageFormats(context.raw, access, spec.type, 0, null, count));
        cl_image_format[] formats = new cl_image_format[count[0]];
        if (formats.length > 0) {
            driver.call(
                    ClCall.GET_IMAGE_FORMATS,
                    () -> CL.clGetSupportedImageFormats(context.raw, access, spec.type, formats.length, formats, null));
        }
        return Arrays.stream(formats)
                .anyMatch(f -> f.image_channel_order == spec.order && f.image_channel_data_type == spec.channel);
    }

    @SuppressWarnings("deprecation") // its successor needs OpenCL 2.0
    public Handle.Sampler createSampler(Handle.Context context, boolean normalized, int addressing, int filter) {
        return driver.own(new Handle.Sampler(driver.create(
                ClCall.CREATE_SAMPLER, code -> CL.clCreateSampler(context.raw, normalized, addressing, filter, code))));
    }

    /** Describes a memory object of the application's, which must belong to {@code context}. */
    public MemoryFacts describe(Handle.Context context, cl_mem memory) {
        Query query =
                new Query(driver, ClCall.GET_MEMORY_INFO, (p, n, v, r) -> CL.clGetMemObjectInfo(memory, p, n, v, r));
        if (query.longValue(CL.CL_MEM_CONTEXT) != context.address) {
            throw new IllegalArgumentException(memory + " belongs to another context; adopt that context first");
        }
        int type = query.intValue(CL.CL_MEM_TYPE);
        return new MemoryFacts(
                query.longValue(CL.CL_MEM_SIZE),
                query.longValue(CL.CL_MEM_FLAGS),
                type == CL.CL_MEM_OBJECT_BUFFER ? null : describeImage(memory, type));
    }

    private ImageSpec describeImage(cl_mem image, int type) {
        Query query = new Query(driver, ClCall.GET_IMAGE_INFO, (p, n, v, r) -> CL.clGetImageInfo(image, p, n, v, r));
        IntBuffer format = ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.nativeOrder())
                .putLong(0, query.longValue(CL.CL_IMAGE_FORMAT))
                .asIntBuffer();
        return new ImageSpec(
                type,
                format.get(0),
                format.get(1),
                query.longValue(CL.CL_IMAGE_WIDTH),
                query.longValue(CL.CL_IMAGE_HEIGHT),
                query.longValue(CL.CL_IMAGE_DEPTH),
                query.longValue(CL.CL_IMAGE_ARRAY_SIZE));
    }

    public Handle.Memory adopt(cl_mem memory, MemoryFacts facts) {
        driver.call(ClCall.RETAIN_MEMORY, () -> CL.clRetainMemObject(memory));
        ResourceKind kind = facts.image == null ? ResourceKind.BUFFER : ResourceKind.IMAGE;
        return driver.own(new Handle.Memory(memory, kind, facts.bytes, true));
    }
}
