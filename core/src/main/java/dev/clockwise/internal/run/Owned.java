package dev.clockwise.internal.run;

import dev.clockwise.internal.driver.Handle;

/** A program or sampler: a handle that needs nothing but releasing. */
public final class Owned<H extends Handle<?>> extends Resource {
    private final H handle;
    private final String description;

    private Owned(Engine engine, H handle, String description) {
        super(engine, null);
        this.handle = handle;
        this.description = description;
    }

    public static <H extends Handle<?>> Owned<H> of(Engine engine, H handle, String description) {
        return register(new Owned<>(engine, handle, description));
    }

    public H handle() {
        return handle;
    }

    @Override
    protected void free() {
        engine.driver.release(handle);
    }

    @Override
    public String toString() {
        return description;
    }
}
