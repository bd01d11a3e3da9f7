/** Runs and times OpenCL kernels. Start at {@link dev.clockwise.Context}. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module dev.clockwise {
    requires transitive jocl;
    requires transitive org.jspecify;
    requires java.logging; // for JOCL, which as an automatic module cannot ask
    requires org.slf4j;
    requires static transitive com.google.errorprone.annotations;

    exports dev.clockwise;
    exports dev.clockwise.error;
    exports dev.clockwise.trace;

    uses dev.clockwise.trace.ListenerProvider;
}
