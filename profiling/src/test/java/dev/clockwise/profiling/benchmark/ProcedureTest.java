package dev.clockwise.profiling.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The stopping and verdict rules, on seeded timings from a made-up machine with its own clock. */
class ProcedureTest {
    private static final long SECOND = 1_000_000_000;
    private static final double BASE_NANOS = 200_000;

    enum Noise {
        QUIET,
        DRIFT,
        WANDER,
        OUTLIERS,
        TWO_MODES
    }

    private static final class Machine {
        final Random random;
        final Noise noise;
        long now;
        double wander;
        boolean slowMode;

        Machine(Noise noise, long seed) {
            this.noise = noise;
            this.random = new Random(seed);
        }

        Series series(double factor) {
            return series(time -> factor);
        }

        Series series(DoubleUnaryOperator factorAt) {
            return new Series(samples -> IntStream.range(0, samples)
                    .mapToDouble(i -> run(factorAt.applyAsDouble((double) now)))
                    .toArray());
        }

        private double run(double factor) {
            wander = 0.99 * wander + 0.007 * random.nextGaussian();
            slowMode ^= random.nextInt(40) == 0;
            double nanos = BASE_NANOS
                    * factor
                    * Math.exp(0.02 * random.nextGaussian())
                    * switch (noise) {
                        case QUIET -> 1;
                        case DRIFT -> 1 + 0.5 * now / SECOND;
                        case WANDER -> Math.exp(wander);
                        case OUTLIERS -> random.nextInt(10) == 0 ? 10 : 1;
                        case TWO_MODES -> slowMode ? 1.5 : 1;
                    };
            now += (long) nanos;
            return nanos;
        }

        Procedure procedure() {
            return new Procedure(SECOND / 4, SECOND, 0.005, 0.01, () -> now, random);
        }
    }

    private static Map<Verdict, Long> verdicts(Noise noise, double speedup, int trials) {
        return IntStream.range(0, trials)
                .mapToObj(seed -> new Machine(noise, seed))
                .map(machine -> machine.procedure()
                        .race(List.of(machine.series(speedup), machine.series(1)))
                        .speedups()[0][1])
                .collect(Collectors.groupingBy(estimate -> Verdict.of(estimate, 0.01), Collectors.counting()));
    }

    @ParameterizedTest
    @EnumSource
    void aSurveyFindsEachSpeedupOverTheFirst(Noise noise) {
        double[] speedups = {1, 1, 20, 0.5};
        long missed = IntStream.range(0, 100)
                .mapToObj(seed -> new Machine(noise, seed))
                .map(machine -> machine.procedure()
                        .survey(Arrays.stream(speedups)
                                .mapToObj(speedup -> machine.series(1 / speedup))
                                .toList()))
                .flatMap(found -> IntStream.range(1, 4)
                        .mapToObj(i -> found.get(i).low() > speedups[i] * 1.01
                                || found.get(i).high() < speedups[i] / 1.01))
                .filter(miss -> miss)
                .count();
        assertThat(missed).isLessThanOrEqualTo(15);
    }

    @Test
    void aSurveyOfSlowSubjectsStopsAfterThreeRoundsAndStillHasAnInterval() {
        Machine machine = new Machine(Noise.QUIET, 1);
        Series slow = machine.series(2 * SECOND / BASE_NANOS);
        Estimate speedup = machine.procedure()
                .survey(List.of(slow, machine.series(0.2 * SECOND / BASE_NANOS)))
                .get(1);
        assertThat(slow.bursts()).isEqualTo(3);
        assertThat(speedup.low()).isBetween(8.0, 10.0);
        assertThat(speedup.high()).isBetween(10.0, 12.5);
    }

    @ParameterizedTest
    @EnumSource
    void equalVariantsAreAlmostNeverToldApart(Noise noise) {
        Map<Verdict, Long> verdicts = verdicts(noise, 1, 300);
        assertThat(verdicts.getOrDefault(Verdict.FASTER, 0L) + verdicts.getOrDefault(Verdict.SLOWER, 0L))
                .isLessThanOrEqualTo(3);
        assertThat(verdicts.get(Verdict.SAME)).isGreaterThan(250);
    }

    @ParameterizedTest
    @EnumSource
    void twoPercentIsFound(Noise noise) {
        assertThat(verdicts(noise, 1.02, 100).get(Verdict.FASTER)).isGreaterThanOrEqualTo(95);
        assertThat(verdicts(noise, 1 / 1.02, 100).get(Verdict.SLOWER)).isGreaterThanOrEqualTo(95);
    }

    @ParameterizedTest
    @CsvSource({
        "1.0,0.995,1.005,SAME",
        "1.005,1.002,1.009,SAME",
        "1.008,1.002,1.02,INCONCLUSIVE",
        "1.05,0.99,1.1,INCONCLUSIVE",
        "1.02,1.005,1.03,FASTER",
        "0.5,0.4,0.6,SLOWER",
        "NaN,NaN,NaN,INCONCLUSIVE"
    })
    void theVerdictFollowsTheInterval(double value, double low, double high, Verdict verdict) {
        assertThat(Verdict.of(new Estimate(value, low, high), 0.01)).isEqualTo(verdict);
    }

    @ParameterizedTest
    @EnumSource(names = {"QUIET", "WANDER"})
    void theIntervalHoldsTheTruthThoughSamplesAreCorrelated(Noise noise) {
        long covered = IntStream.range(0, 200)
                .filter(seed -> {
                    Machine machine = new Machine(noise, seed);
                    Series series = machine.series(1);
                    machine.procedure().measure(series);
                    Estimate median = Statistics.medianOfSeries(series.samples());
                    return median.low() <= BASE_NANOS && BASE_NANOS <= median.high();
                })
                .count();
        assertThat(covered).isGreaterThanOrEqualTo(180);
    }

    @ParameterizedTest
    @CsvSource({
        "QUIET,PRECISION_REACHED,false,false",
        "OUTLIERS,PRECISION_REACHED,false,",
        "DRIFT,BUDGET_SPENT,true,false",
        "TWO_MODES,BUDGET_SPENT,,true"
    })
    void saysWhyItStoppedAndWhatTheMedianHides(Noise noise, Measurement.Stop stop, Boolean drift, Boolean twoModes) {
        Machine machine = new Machine(noise, 1);
        Series series = machine.series(1);
        assertThat(machine.procedure().measure(series)).isEqualTo(stop);
        assertThat(machine.now).isLessThan(stop == Measurement.Stop.BUDGET_SPENT ? SECOND * 101 / 100 : SECOND / 2);
        assertThat(Caveats.drift(series.samples()).isPresent()).matches(found -> drift == null || found.equals(drift));
        assertThat(Caveats.twoModes(series.samples()).isPresent())
                .matches(found -> twoModes == null || found.equals(twoModes));
    }

    @Test
    void warmsUpUntilTimesSettle() {
        Machine machine = new Machine(Noise.QUIET, 1);
        Series series = machine.series(time -> Math.max(1, 3 - 2 * time / 120e6));
        machine.procedure().measure(series);
        assertThat(Arrays.stream(series.samples()).max().orElseThrow()).isLessThan(1.2 * BASE_NANOS);
    }

    @Test
    void wakeUpIsReportedOnlyWhenEveryIdleRunIsSlow() {
        assertThat(Caveats.wakeUp(17_600, new double[] {46_200, 45_000, 47_000}))
                .map(Caveat::detail)
                .contains("After 20 ms of idling a run takes 46.2 µs.");
        assertThat(Caveats.wakeUp(17_600, new double[] {46_200, 17_000, 47_000}))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theSearchKeepsTheBestAndSpendsLittleOnLosers(Noise noise) {
        Machine machine = new Machine(noise, 1);
        Map<Integer, Series> field = new LinkedHashMap<>();
        IntStream.range(0, 200).forEach(i -> field.put(i, machine.series(1 + 0.03 * i)));
        assertThat(Search.narrow(field, machine.random, progress -> {}))
                .contains(0)
                .hasSizeLessThanOrEqualTo(4);
        assertThat(field.get(199).bursts()).isLessThan(field.get(0).bursts() / 10);
    }

    /** Runs that are timed singly on a clock of 83.3 ns, such as an Intel GPU's. */
    private static Series coarse(Machine machine, double trueNanos) {
        ClockStep step = new ClockStep();
        return new Series(new Subject() {
            @Override
            public double[] burst(int samples) {
                double[] times = new double[samples];
                for (int i = 0; i < samples; i++) {
                    long ticks = (long)
                            (machine.random.nextDouble() + (trueNanos + 5 * machine.random.nextGaussian()) * 0.012);
                    long nanos = ticks * 250 / 3;
                    step.add(nanos);
                    machine.now += 20_000;
                    times[i] = (double) nanos;
                }
                return times;
            }

            @Override
            public double stepNanos() {
                return (double) step.atMost();
            }
        });
    }

    @Test
    void aCoarseClockGivesNoFalseVerdict() {
        Random lengths = new Random(5);
        for (int trial = 0; trial < 40; trial++) {
            Machine machine = new Machine(Noise.QUIET, trial);
            double nanos = lengths.nextDouble(2000, 7000);
            for (double ratio : new double[] {1.005, 1.013, 1.2}) {
                Estimate speedup = machine.procedure()
                        .race(List.of(coarse(machine, nanos * ratio), coarse(machine, nanos)))
                        .speedups()[0][1];
                Verdict truth = ratio < 1.01 ? Verdict.SAME : Verdict.FASTER;
                assertThat(Verdict.of(speedup, 0.01))
                        .as("%.0f ns against %s of that", nanos, ratio)
                        .isIn(truth, ratio < 1.1 ? Verdict.INCONCLUSIVE : truth);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"5000 5083 4999 5166, 83", "17600 17664 17568, 32", "5001 5002 5003 5004, 3", "300001 5000 5000, 1"})
    void theStepOfAClockIsWhatItsDurationsShow(String durations, long expected) {
        ClockStep step = new ClockStep();
        Arrays.stream(durations.split(" ")).mapToLong(Long::parseLong).forEach(step::add);
        assertThat(step.atMost()).isEqualTo(expected);
    }
}
