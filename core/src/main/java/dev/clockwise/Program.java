package dev.clockwise;

import dev.clockwise.internal.context.Owned;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.launch.NativeKernel;
import dev.clockwise.internal.program.Draft;
import dev.clockwise.internal.program.Param;
import dev.clockwise.internal.program.ProgramBuilder;
import dev.clockwise.trace.Activity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Source that is built for every device of a context. */
public final class Program implements AutoCloseable {
    final Owned<Handle.Program> owned;

    private final Context context;
    private final Draft draft;
    private final Map<String, List<Param>> signatures;
    private final String log;
    // One native kernel serves all who ask for a name, so that asking in a loop leaks nothing.
    private final Map<String, NativeKernel> kernels = new HashMap<>();
    private final Map<NativeKernel, Long> holders = new HashMap<>();

    Program(Context context, Draft draft, ProgramBuilder.Built built) {
        this.draft = draft;
        this.context = context;
        this.owned = Owned.of(context.nativeContext, built.handle(), "program " + draft.name());
        this.signatures = built.kernels();
        this.log = built.log();
    }

    /** Returns the names of its kernels, in alphabetical order. */
    public List<String> kernelNames() {
        return List.copyOf(signatures.keySet());
    }

    /** Returns the parameters of one of its kernels. */
    public List<Parameter> parameters(String kernelName) {
        return Parameter.of(signature(kernelName));
    }

    /**
     * Returns its source as it was built, in one text: with the defines and the included files, and without comments. It is empty
     * if only the driver could follow the includes, as when a macro names the file.
     */
    public Optional<String> sourceText() {
        return draft.expanded();
    }

    /** Returns the {@linkplain Source#option options} that it was built with, apart from include directories. */
    public List<String> options() {
        return draft.options();
    }

    /** Returns what the compiler printed. Warnings also go to the log. */
    public String buildLog() {
        return log;
    }

    /**
     * Returns a kernel.
     *
     * @throws IllegalArgumentException listing the kernels, if there is none of that name
     */
    public Kernel kernel(String name) {
        List<Param> params = signature(name);
        return context.nativeContext
                .listeners()
                .timed(
                        Activity.BUILD,
                        "kernel " + name,
                        null,
                        () -> owned.use(() -> {
                            NativeKernel shared =
                                    kernels.computeIfAbsent(name, key -> NativeKernel.of(owned, name, params.size()));
                            holders.merge(shared, 1L, Long::sum);
                            return new Kernel(context, this, shared, params);
                        }));
    }

    void giveBack(NativeKernel shared) {
        context.nativeContext.atomically(() -> {
            if (holders.merge(shared, -1L, Long::sum) == 0) {
                holders.remove(shared);
                kernels.remove(shared.name());
                shared.close();
            }
            return shared;
        });
    }

    private List<Param> signature(String name) {
        List<Param> params = signatures.get(name);
        if (params == null) {
            throw new IllegalArgumentException(
                    "There is no kernel " + name + " in " + this + "; it has " + signatures.keySet() + hint(name));
        }
        return params;
    }

    private String hint(String name) {
        // PoCL renames whatever has the name of a built-in function.
        return signatures.containsKey("_cl_" + name)
                ? ". " + name + " is a built-in function of OpenCL C, so rename the kernel"
                : signatures.isEmpty() ? ". Mark the function with the word kernel" : "";
    }

    /** Closes the program and its kernels without waiting. Launches that are already enqueued still run. */
    @Override
    public void close() {
        owned.close();
    }

    @Override
    public String toString() {
        return owned.toString();
    }
}
