package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.at;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.percent;

import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.trace.Units;
import java.util.stream.Stream;

final class ResourceGrowth implements Rule {
    private static final int LEAST_STEPS = 20;

    @Override
    public double threshold() {
        return 0;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        return profile.resources().stream()
                .filter(use -> use.growthSteps() >= LEAST_STEPS)
                .map(use -> at(
                        use.site(),
                        finding(
                                Finding.Kind.RESOURCE_GROWTH,
                                use.growthNanos(),
                                "Handles of kind " + use.kind() + " pile up as kernels run.",
                                "Their number reached a new peak " + use.growthSteps()
                                        + " times between launches, over "
                                        + percent(use.growthNanos(), profile.wallNanos()) + " of the run, up to "
                                        + use.peak()
                                        + " (" + Units.bytes(use.peakBytes()) + ").",
                                "Close them in the loop with try-with-resources, or borrow temporaries with scratch(). With -Dclockwise.debug=true,"
                                        + " Context.openObjects() says where each was made.")));
    }
}
