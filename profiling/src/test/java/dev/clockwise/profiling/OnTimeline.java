package dev.clockwise.profiling;

import static dev.clockwise.profiling.Scenes.MS;

/** Reads the timeline of a page: its window, its readout and its pixels. Times are in milliseconds. */
abstract class OnTimeline extends InBrowser {
    static final String TRACKS = the(".tracks");
    static final String QUEUE = track("queue 1");

    private static final int LANE_PIXELS = 20;

    static String track(String title) {
        return labelled(".track", title) + ".querySelector('canvas')";
    }

    /** Findings would push the timeline out of the window, as the rules see fit. */
    void openWithoutFindings(Report report) {
        open(Scenes.with(report));
    }

    double from() {
        return number("+" + TRACKS + ".dataset.from") / MS;
    }

    double span() {
        return number("+" + TRACKS + ".dataset.span") / MS;
    }

    String readout() {
        return String.join(" | ", texts(".readout > *"));
    }

    int lanes(String track) {
        return (int) box(track, "height") / LANE_PIXELS;
    }

    Point at(String track, int lane, double millis) {
        return new Point(
                box(track, "left") + (millis - from()) / span() * box(track, "width"),
                box(track, "top") + (lane + 0.5) * LANE_PIXELS);
    }

    /** Returns the colour as #rrggbbaa near the top of a lane, above any name. */
    String pixel(String track, int lane, double millis) {
        // Reading from a copy keeps the browser from warning of a canvas that is read often.
        return evaluate("""
                (canvas => {
                  const pen = new OffscreenCanvas(1, 1).getContext("2d");
                  pen.drawImage(canvas, -Math.floor(%s * canvas.width), -%s);
                  return "#" + pen.getImageData(0, 0, 1, 1).data.reduce((hex, v) => hex + v.toString(16).padStart(2, "0"), "");
                })(%s)""".formatted((millis - from()) / span(), lane * LANE_PIXELS + 2, track))
                .asString();
    }

    /** Returns the colour that the key shows for something, as #rrggbbaa. */
    String keyColour(String label) {
        return evaluate("""
                "#" + getComputedStyle(%s.firstChild).backgroundColor.match(/\\d+/g)
                  .map(v => (+v).toString(16).padStart(2, "0")).join("") + "ff"
                """.formatted(labelled(".timeline .key span", label))).asString();
    }

    boolean isBright(String track, int lane, double millis) {
        return pixel(track, lane, millis).endsWith("ff");
    }
}
