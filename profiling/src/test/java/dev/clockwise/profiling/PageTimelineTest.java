package dev.clockwise.profiling;

import static dev.clockwise.profiling.Scenes.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Timeline;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PageTimelineTest extends OnTimeline {
    private List<String> namesByLane(String track, double millis) {
        return IntStream.range(0, lanes(track))
                .mapToObj(lane -> {
                    move(at(track, lane, millis));
                    return text(the(".readout strong"));
                })
                .toList();
    }

    @Test
    void overlappingCommandsAndNestedRegionsGetLanes() {
        openWithoutFindings(Scenes.overlapping());
        String regions = track(Thread.currentThread().getName() + " regions");

        assertThat(namesByLane(QUEUE, 45)).containsExactly("left", "middle", "right");
        assertThat(namesByLane(QUEUE, 85)).containsExactly("after", "No slice here", "No slice here");
        assertThat(namesByLane(regions, 45)).containsExactly("frame", "pass", "tile");
        assertThat(namesByLane(regions, 75)).containsExactly("frame", "pass", "No slice here");
        assertThat(IntStream.range(0, 3).mapToObj(lane -> isBright(QUEUE, lane, 55)))
                .containsExactly(false, true, true);
    }

    @Test
    void fiveHundredCommandsAtOnceCanEachBeReached() {
        Script script = new Script(false);
        IntStream.range(0, 500).forEach(i -> Scenes.run(script, "kernel " + i, 1, MS + 10_000L * i, 50 * MS));
        openWithoutFindings(script.report(100 * MS));
        run(QUEUE + ".scrollIntoView({block: 'end'})");
        move(new Point(at(QUEUE, 0, 30).x(), box(QUEUE, "bottom") - 1.5));
        assertThat(readout()).startsWith("kernel 499 |");
    }

    @Test
    void nanosecondsCanBeToldApartAnHourIntoARun() {
        long hour = 3_600_000 * MS;
        Script script = new Script(false);
        Scenes.run(script, "one", 1, hour, 300);
        Scenes.run(script, "other", 1, hour + 900, 300);
        open(Scenes.with(script.report(2 * hour), Scenes.finding(List.of("one", "other"), "", null)));
        click(labelled(".finding button", "Show in"));
        press("End");
        assertThat(readout()).startsWith("other | 300 ns at 3600.0000009 s");
    }

    @Test
    void commandsThatOnlyTouchShareALane() {
        openWithoutFindings(Scenes.filters());
        assertThat(lanes(QUEUE)).isOne();
    }

    @ParameterizedTest
    @CsvSource({"300, 20, 1", "50000, 20, 2", "300, 2, 2"})
    void onlyAnOverlapThatIsRareAndWithinTheClockErrorIsPutDownToTheClock(long overlap, int oneIn, int lanes) {
        Script script = new Script(false);
        for (int i = 1; i <= 40; i++) {
            Scenes.run(script, "step", 1, i * MS, i % oneIn == 1 ? MS + overlap : MS);
        }
        Report report = script.report(50 * MS);
        assertThat(report.devices().getFirst().clockErrorNanos()).isBetween(500L, 2000L);
        openWithoutFindings(report);
        assertThat(lanes(QUEUE)).isEqualTo(lanes);
    }

    @Test
    void theKeyAndTheSlicesFollowTheThemeTogether() {
        openWithoutFindings(Scenes.overlapping());
        String regions = track(Thread.currentThread().getName() + " regions");
        assertThat(texts(".timeline .key span")).containsExactly("kernel", "region");
        String light = pixel(QUEUE, 0, 15);
        assertThat(light).isEqualTo(keyColour("kernel")).isNotEqualTo(keyColour("region"));

        theme("dark");
        assertThat(pixel(QUEUE, 0, 15)).isEqualTo(keyColour("kernel")).isNotEqualTo(light);
        assertThat(pixel(regions, 0, 15)).isEqualTo(keyColour("region"));
    }

    @Test
    void worksByKeyboardAlone() {
        openWithoutFindings(Scenes.overlapping());
        press("Tab", "Tab", "Tab", "Tab", "ArrowRight");
        assertThat(readout()).startsWith("frame | 90.0 ms at 5 ms · region");
        press("ArrowDown", "ArrowDown", "ArrowDown");
        assertThat(readout()).isEqualTo("left | 40.0 ms at 10 ms · kernel · queue 1 on device 1");
        press("End", "Enter");
        assertThat(List.of(from(), span())).containsExactly(79.5, 11.0);
        press("ArrowLeft");
        assertThat(readout()).startsWith("left");
        assertThat(from()).as("the window follows").isBetween(0.0, 10.0);

        press("0", "+");
        assertThat(span()).isEqualTo(50);
        double before = from();
        press("ArrowRight", SHIFT);
        assertThat(from()).isCloseTo(before + 10, within(1e-6));
        press("+", CTRL);
        assertThat(span()).as("the browser's own zoom is left to it").isEqualTo(50);
        press("-", "Escape");
        assertThat(readout()).startsWith("Showing 0 ns to 100 ms");
        press("Tab");
        assertThat(evaluate("document.activeElement.matches('th button')").asBoolean())
                .isTrue();
    }

    @Test
    void theMouseDragsAndZooms() {
        openWithoutFindings(Scenes.filters());
        click(labelled("button", "Zoom in"));
        assertThat(List.of(from(), span())).containsExactly(25.0, 50.0);
        drag(at(QUEUE, 0, 45), at(QUEUE, 0, 55));
        assertThat(from()).isCloseTo(15, within(0.1));
        click(at(QUEUE, 0, 45), 2);
        assertThat(List.of(from(), span())).containsExactly(39.5, 11.0);
        click(labelled("button", "Show all"));
        assertThat(span()).isEqualTo(100);
    }

    @ParameterizedTest
    @ValueSource(ints = {1280, 360})
    void theReadoutMovesNothing(int width) {
        resize(width, 900);
        openWithoutFindings(Scenes.manyKernels());
        run(the(".timeline") + ".scrollIntoView()");
        List<Double> before = layout();
        move(at(QUEUE, 0, span() - 50));
        assertThat(readout()).startsWith(Scenes.LONG_LABEL + " | 100 ms at");
        assertThat(isInSight(the(".readout .faint"))).isTrue();
        assertThat(layout()).isEqualTo(before);

        click(labelled(".picks button", "a very long"));
        assertThat(layout()).isEqualTo(before);
    }

    private List<Double> layout() {
        return List.of(box(TRACKS, "top") + number("scrollY"), box(TRACKS, "width"), box(the(".timeline"), "height"));
    }

    @Test
    void theReadoutDoesNotGoStale() {
        resize(1280, 600);
        openWithoutFindings(Scenes.filters());
        click(labelled("button", "Zoom in"));
        Point resting = at(QUEUE, 0, 45);
        move(resting);
        assertThat(readout()).startsWith("blur");

        wheel(resting, 0.15 * box(QUEUE, "width"), 0, 0);
        assertThat(readout()).as("another slice came under the pointer").startsWith("sharpen");
        run("scrollBy(0, 100)");
        assertThat(readout()).as("the page scrolled the track away").startsWith("Showing");
        move(at(QUEUE, 0, 45));
        move(new Point(1, 1));
        assertThat(readout()).as("the pointer left").startsWith("Showing");

        click(at(QUEUE, 0, 45), 1);
        press("Enter");
        IntStream.range(0, 4).forEach(_ -> press("ArrowRight", SHIFT));
        assertThat(readout()).startsWith("blur");
        press("ArrowRight", SHIFT);
        assertThat(readout()).as("the marked slice left the window").startsWith("Showing");
    }

    @Test
    void theReadoutFollowsTheLaneThatScrollsUnderARestingPointer() {
        openWithoutFindings(Scenes.overlapping());
        move(at(QUEUE, 0, 45));
        run("scrollBy(0, 20)");
        assertThat(readout()).startsWith("middle");
    }

    @Test
    void theReadoutAndTheAxisStayInSightOfManyTracks() {
        Script script = new Script(false);
        IntStream.rangeClosed(1, 40).forEach(queue -> Scenes.run(script, "on " + queue, queue, 10 * MS, 50 * MS));
        resize(1280, 600);
        openWithoutFindings(script.report(100 * MS));
        run(TRACKS + ".focus()");
        IntStream.range(0, 40).forEach(_ -> press("ArrowDown"));

        assertThat(readout()).startsWith("on 40");
        assertThat(List.of(the(".readout"), the(".ruler"), track("queue 40"))).allMatch(this::isInSight);
        assertThat(isInSight(QUEUE)).isFalse();
    }

    @Test
    void manyThreadsAreFoldedUntilOneIsWanted() throws InterruptedException {
        Script script = new Script(false);
        for (int t = 1; t <= 30; t++) {
            String job = "job " + t;
            Thread.ofPlatform()
                    .name("worker " + t)
                    .start(() -> Scenes.region(script, job, MS, 50 * MS))
                    .join();
        }
        Scenes.run(script, "blur", 1, 10 * MS, 10 * MS);
        openWithoutFindings(script.report(100 * MS));
        assertThat(texts(".track")).hasSize(7).endsWith("queue 1 on device 1");
        assertThat(texts(".account")).hasSize(4);

        click(labelled(".picks button", "job 30"));
        click(the(".detail button"));
        assertThat(isInSight(track("worker 30"))).isTrue();
        assertThat(isBright(track("worker 30"), 0, 25)).isTrue();
    }

    @Test
    void aPlainWheelScrollsThePage() {
        openWithoutFindings(Scenes.manyKernels());
        double all = span();
        evaluate("void (window.scrolled = new Promise(done => addEventListener('scrollend', done)))");
        wheel(middleOf(QUEUE), 3, 120, 0);
        assertThat(evaluate("turned").asBoolean())
                .as("the timeline took the turn")
                .isFalse();
        run("scrolled");
        assertThat(number("scrollY")).isEqualTo(120);
        assertThat(span()).isEqualTo(all);
    }

    @Test
    void aPinchZoomsInProportionAboutThePointerAndASwipePans() {
        openWithoutFindings(Scenes.filters());
        Point pointer = at(QUEUE, 0, 45);
        wheel(pointer, 0, -2, CTRL);
        assertThat(span()).isCloseTo(98, within(0.1));
        wheel(pointer, 0, -120, CTRL);
        assertThat(span()).as("a mouse's notch").isBetween(60.0, 70.0);
        assertThat(at(QUEUE, 0, 45).x()).isCloseTo(pointer.x(), within(1.0));

        double before = from();
        double tenth = box(QUEUE, "width") / 10;
        wheel(pointer, tenth, 4, 0);
        assertThat(from()).isCloseTo(before + span() / 10, within(0.1));
        wheel(pointer, 0, -tenth, SHIFT);
        assertThat(from()).isCloseTo(before, within(0.1));
        assertThat(number("scrollY")).isZero();
    }

    @Test
    void aSampledTimelineSaysThatItsGapsAreNotIdle() {
        Report report = Scenes.sampled();
        openWithoutFindings(report);
        assertThat(text(the(".timeline .warning"))).contains("sampled", "A gap is not idle time");
        assertThat(texts(".timeline .key span")).contains("not timed: busy or idle");

        List<Timeline.Run> timed = report.profile().timeline().commands();
        int gap = IntStream.range(1, timed.size())
                .filter(i -> timed.get(i).start() - timed.get(i - 1).end() > 300_000)
                .findFirst()
                .orElseThrow();
        move(at(QUEUE, 0, (timed.get(gap).start() - 150_000.0) / MS));
        assertThat(readout()).startsWith("Not timed: commands may have run here");

        openWithoutFindings(Scenes.filters());
        assertThat(texts(".timeline .warning")).isEmpty();
    }

    @Test
    void aStretchPastTheLimitIsShownAsNotRecorded() {
        Script script = new Script(false);
        int launches = Timeline.DEFAULT_LIMIT + 50_000;
        for (int i = 0; i < launches; i++) {
            Scenes.run(script, "step", 1, 10_000L * i, 8000);
        }
        Finding late = Scenes.finding(List.of("step"), "", new Finding.Stretch(1200 * MS, 1400 * MS));
        open(Scenes.with(script.report(1500 * MS), late));
        assertThat(span()).as("it opens on what it holds").isCloseTo(1100, within(1.0));

        click(labelled(".finding button", "Show 1.2 s to 1.4 s"));
        move(at(QUEUE, 0, 1300));
        assertThat(readout()).startsWith("Not recorded");
        assertThat(text(the(".timeline .warning"))).contains("limit", "not idle");
    }
}
