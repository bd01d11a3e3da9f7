/** Says where the time went. Start at {@link dev.clockwise.profiling.Profiler}. */
@SuppressWarnings("requires-automatic")
module dev.clockwise.profiling {
    requires transitive dev.clockwise;
    requires HdrHistogram;
    requires org.apache.commons.statistics.descriptive;
    requires org.apache.commons.statistics.distribution;
    requires org.slf4j;
    requires tools.jackson.databind;
    requires static jdk.jfr;

    exports dev.clockwise.profiling;
    exports dev.clockwise.profiling.benchmark;
    exports dev.clockwise.profiling.diff;
    exports dev.clockwise.profiling.model;

    provides dev.clockwise.trace.ListenerProvider with
            dev.clockwise.profiling.internal.auto.ProfileAtExit;
}
