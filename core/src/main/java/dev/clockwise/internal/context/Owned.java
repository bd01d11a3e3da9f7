package dev.clockwise.internal.context;

import dev.clockwise.internal.driver.Handle;

/** A program or sampler: a handle that needs nothing but releasing. */
public final class Owned<H extends Handle> extends Resource {
    private final H handle;
    private final String description;

    private Owned(NativeContext context, H handle, String description) {
        super(context, null);
        this.handle = handle;
        this.description = description;
    }

    public static <H extends Handle> Owned<H> of(NativeContext context, H handle, String description) {
        return register(new Owned<>(context, handle, description));
    }

    public H handle() {
        return handle;
    }

    @Override
    protected void free() {
        context.driver().release(handle);
    }

    @Override
    public String toString() {
        return description;
    }
}
