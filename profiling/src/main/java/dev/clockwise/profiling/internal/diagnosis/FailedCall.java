package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.at;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;

import dev.clockwise.profiling.model.Audit;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

final class FailedCall implements Rule {
    @Override
    public double threshold() {
        return 0;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        List<Audit.Entry> failures = profile.audit().failures();
        long all = failures.stream().mapToLong(Audit.Entry::count).sum();
        // Work that was not done puts every time in doubt.
        return failures.stream().max(Comparator.comparingLong(Audit.Entry::count)).stream()
                .map(
                        most -> at(
                                most.site(),
                                finding(
                                        Finding.Kind.FAILED_CALL,
                                        profile.wallNanos(),
                                        "OpenCL calls failed, so the run may not have done the work that was meant.",
                                        most.what() + " (" + most.count() + " of " + all + " failures).",
                                        "Check the code that each call returns. In JOCL, CL.setExceptionsEnabled(true) does that.")));
    }
}
