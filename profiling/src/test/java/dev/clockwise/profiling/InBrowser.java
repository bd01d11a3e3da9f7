package dev.clockwise.profiling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.profiling.model.Exportable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * Uses a page as a reader does, with the browser's own mouse and key events. Each action returns once the page has been painted
 * again. Elements are given as JavaScript expressions, which {@link #the} and {@link #labelled} make. Runs with {@code -Pfull}.
 */
@Tag("full")
abstract class InBrowser {
    static final int CTRL = 2;
    static final int SHIFT = 8;

    private static final Map<String, Integer> KEY_CODES = Map.of(
            "Tab", 9,
            "Enter", 13,
            "Escape", 27,
            "End", 35,
            "Home", 36,
            "ArrowLeft", 37,
            "ArrowUp", 38,
            "ArrowRight", 39,
            "ArrowDown", 40);

    @TempDir
    static Path folder;

    private static Chromium browser;

    record Point(double x, double y) {}

    @BeforeAll
    static void startBrowser() throws IOException {
        browser = new Chromium(folder.resolve("browser"));
    }

    @AfterAll
    static void closeBrowser() {
        browser.close();
    }

    @BeforeEach
    void resetBrowser() {
        resize(1280, 900);
        theme("light");
        move(new Point(0, 0));
    }

    @AfterEach
    void thePageThrewNothingAndFetchedNothing() {
        assertThat(browser.events("Runtime.exceptionThrown")).isEmpty();
        assertThat(browser.events("Log.entryAdded")).isEmpty();
        assertThat(browser.events("Network.requestWillBeSent"))
                .map(request -> request.at("/request/url").asString())
                .singleElement()
                .asString()
                .endsWith(".html");
    }

    void open(Exportable what) {
        Path page = folder.resolve(UUID.randomUUID() + ".html");
        try {
            what.write(page);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        browser.load(page);
        settle();
    }

    void resize(int width, int height) {
        act(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    void theme(String scheme) {
        act(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    static String the(String selector) {
        return "document.querySelector(" + quoted(selector) + ")";
    }

    /** The first match of a selector whose text starts so. */
    static String labelled(String selector, String text) {
        return "[...document.querySelectorAll(%s)].find(e => e.textContent.startsWith(%s))"
                .formatted(quoted(selector), quoted(text));
    }

    static String quoted(String text) {
        return StringNode.valueOf(text).toString();
    }

    JsonNode evaluate(String expression) {
        JsonNode answer = browser.send(
                "Runtime.evaluate", Map.of("expression", expression, "returnByValue", true, "awaitPromise", true));
        assertThat(answer.get("exceptionDetails")).as(expression).isNull();
        return answer.at("/result/value");
    }

    double number(String expression) {
        return evaluate(expression).asDouble();
    }

    String text(String element) {
        return evaluate(element + ".textContent").asString();
    }

    /** Returns the texts of the matches that are not hidden. */
    List<String> texts(String selector) {
        return evaluate("[...document.querySelectorAll(%s)].filter(e => e.checkVisibility()).map(e => e.textContent)"
                        .formatted(quoted(selector)))
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }

    /** Returns an edge or size of an element, such as {@code top} or {@code width}, in the window. */
    double box(String element, String side) {
        return number(element + ".getBoundingClientRect()." + side);
    }

    Point middleOf(String element) {
        return new Point(
                box(element, "left") + box(element, "width") / 2, box(element, "top") + box(element, "height") / 2);
    }

    /** Returns whether the middle of an element is in the window with nothing over it. */
    boolean isInSight(String element) {
        Point middle = middleOf(element);
        return evaluate(element + ".contains(document.elementFromPoint(" + middle.x + "," + middle.y + "))")
                .asBoolean();
    }

    void run(String statement) {
        evaluate(statement);
        settle();
    }

    void click(String element) {
        if (!isInSight(element)) {
            run(element + ".scrollIntoView({block: 'center', inline: 'center'})");
        }
        assertThat(isInSight(element)).as("%s can be clicked", element).isTrue();
        click(middleOf(element), 1);
    }

    void click(Point at, int times) {
        move(at);
        for (int count = 1; count <= times; count++) {
            button("mousePressed", at, count);
            button("mouseReleased", at, count);
        }
    }

    void drag(Point from, Point to) {
        move(from);
        button("mousePressed", from, 1);
        button("mouseMoved", to, 0);
        button("mouseReleased", to, 1);
    }

    void move(Point to) {
        act("Input.dispatchMouseEvent", Map.of("type", "mouseMoved", "x", to.x, "y", to.y));
    }

    void wheel(Point at, double right, double down, int held) {
        move(at);
        evaluate(
                "void (window.turned = new Promise(done => addEventListener('wheel', e => done(e.defaultPrevented))))");
        browser.send(
                "Input.dispatchMouseEvent",
                Map.of("type", "mouseWheel", "x", at.x, "y", at.y, "deltaX", right, "deltaY", down, "modifiers", held));
        run("turned");
    }

    void press(String... keys) {
        List.of(keys).forEach(key -> press(key, 0));
    }

    void press(String key, int held) {
        String text = key.equals("Enter") ? "\r" : key.length() == 1 && held == 0 ? key : "";
        int code = KEY_CODES.getOrDefault(key, 0);
        for (String type : List.of("keyDown", "keyUp")) {
            browser.send(
                    "Input.dispatchKeyEvent",
                    Map.of("type", type, "key", key, "text", text, "windowsVirtualKeyCode", code, "modifiers", held));
        }
        settle();
    }

    /** Replaces what a field holds. */
    void type(String field, String text) {
        click(field);
        evaluate(field + ".select()");
        act("Input.insertText", Map.of("text", text));
    }

    private void button(String type, Point at, int count) {
        act(
                "Input.dispatchMouseEvent",
                Map.of("type", type, "x", at.x, "y", at.y, "button", "left", "clickCount", count));
    }

    private void act(String method, Map<String, ?> parameters) {
        browser.send(method, parameters);
        settle();
    }

    /** The page paints in the frame after an event, so that is over by the one after. */
    private void settle() {
        evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
    }
}
