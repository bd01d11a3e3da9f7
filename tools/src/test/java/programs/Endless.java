package programs;

import static org.jocl.CL.clFinish;

import org.jocl.cl_kernel;

/** Launches until it is stopped, after checking that a driver has not taken the JVM's signals. */
public final class Endless {
    static volatile int zero;

    private Endless() {}

    public static void main(String[] arguments) throws InterruptedException {
        PlainJocl cl = new PlainJocl(0);
        cl_kernel add = cl.kernel("add");
        PlainJocl.bind(add, 1, cl.buffer(new int[4]));
        cl.launch(add, 4, null);
        clFinish(cl.queue);
        try {
            System.out.println("7 / 0 is " + 7 / zero);
        } catch (ArithmeticException expected) {
            System.out.println("7 / 0 throws");
        }
        while (true) {
            cl.launch(add, 4, null);
            clFinish(cl.queue);
            Thread.sleep(1);
        }
    }
}
