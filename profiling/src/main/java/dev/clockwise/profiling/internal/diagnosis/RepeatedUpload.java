package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.at;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.leaders;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Repetition;
import java.util.stream.Stream;

final class RepeatedUpload implements Rule {
    @Override
    public double threshold() {
        return 0.20;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        return profile.repeatedUploads().stream().reduce(Repetition::plus).stream()
                .map(
                        all -> at(
                                all.site(),
                                finding(
                                        Finding.Kind.REPEATED_UPLOAD,
                                        all.nanos(),
                                        "The same data was uploaded again and again.",
                                        all.count() + " uploads were repeats ("
                                                + leaders(
                                                        profile.repeatedUploads().stream(),
                                                        Repetition::subject,
                                                        Repetition::nanos)
                                                + ").",
                                        "Upload it once and keep the Buffer. If kernels change it, keep a second on the device and use copyTo() or fill().")));
    }

    @Override
    public Stream<CommandStats> concerns(Profile profile) {
        return profile.commands().stream()
                .filter(row -> profile.repeatedUploads().stream()
                        .anyMatch(repeat -> repeat.subject().equals(row.name())));
    }
}
