package dev.clockwise.samples;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Queue;
import dev.clockwise.Type;
import java.util.ArrayList;
import java.util.List;

/** Uploads, convolves and downloads frames. Each queue has buffers of its own, so that their transfers and kernels overlap. */
public final class FrameStream {
    private record Stage(Queue queue, Buffer<float[]> in, Launch convolve, Buffer<float[]> out) {}

    private final List<Stage> stages = new ArrayList<>();

    public FrameStream(Context cl, Convolution work, int queues) {
        Kernel convolve = cl.build(Convolution.source()).kernel("convolve");
        Buffer<float[]> filter = cl.buffer(work.filter);
        for (int i = 0; i < queues; i++) {
            Buffer<float[]> in = cl.buffer(Type.FLOAT, work.image.length);
            Buffer<float[]> out = cl.buffer(Type.FLOAT, (long) work.size * work.size);
            stages.add(new Stage(cl.newQueue(), in, work.launch(convolve, in, filter, out), out));
        }
    }

    public void process(List<float[]> frames, List<float[]> results) {
        for (int i = 0; i < frames.size(); i++) {
            Stage stage = stages.get(i % stages.size());
            stage.queue
                    .enqueue(stage.in.upload(frames.get(i)))
                    .enqueue(stage.convolve)
                    .enqueue(stage.out.download(results.get(i)));
        }
        stages.forEach(stage -> stage.queue.finish());
    }
}
