package dev.clockwise.benchmarks;

import java.nio.ByteBuffer;

/** Host data in a direct buffer, for the bindings that would copy an array in each call. */
abstract class DirectHost<H> implements Binding.Host<H> {
    final ByteBuffer direct;
    private final Binding<H> cl;
    private final float[] data;

    DirectHost(Binding<H> cl, float[] data) {
        this.cl = cl;
        this.data = data;
        this.direct = Workloads.direct(data);
    }

    @Override
    public void write(H queue, H buffer) {
        cl.transfer(queue, buffer, true, true, direct);
    }

    @Override
    public void read(H queue, H buffer) {
        cl.transfer(queue, buffer, false, true, direct);
    }

    @Override
    public float[] toArray() {
        direct.asFloatBuffer().get(data);
        return data;
    }
}
