package programs;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Launch;
import dev.clockwise.Source;

/** Adds 3 six times through Clockwise, and four times through JOCL. */
public final class OnBoth {
    private OnBoth() {}

    public static void main(String[] arguments) {
        int[] host;
        try (Context cl = Context.create()) {
            Buffer<int[]> values = cl.buffer(new int[64]);
            Launch add = cl.build(Source.of(PlainJocl.SOURCE))
                    .kernel("add")
                    .with(3, values)
                    .over(64);
            for (int i = 0; i < 6; i++) {
                cl.queue().enqueue(add); // launches
            }
            host = cl.queue().read(values);
        }
        PlainJocl raw = new PlainJocl(0);
        org.jocl.cl_kernel add = raw.kernel("add");
        org.jocl.cl_mem values = raw.buffer(host);
        PlainJocl.bind(add, 3, values);
        for (int i = 0; i < 4; i++) {
            raw.launch(add, 64, null);
        }
        System.out.println("> " + raw.read(values, host)[63]);
    }
}
