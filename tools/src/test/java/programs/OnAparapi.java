package programs;

import com.aparapi.Kernel;
import com.aparapi.Range;

/** Adds 3 ten times. Aparapi keeps the array pinned through all its calls. */
public final class OnAparapi extends Kernel {
    private final int[] values = new int[64];

    @Override
    public void run() {
        values[getGlobalId()] += 3;
    }

    public static void main(String[] arguments) {
        OnAparapi add = new OnAparapi();
        for (int i = 0; i < 10; i++) {
            add.execute(Range.create(64)); // launches
        }
        System.out.println("> " + add.values[63]);
        System.out.println(add.isRunningCL() ? "on OpenCL" : "in Java");
        add.dispose();
    }
}
