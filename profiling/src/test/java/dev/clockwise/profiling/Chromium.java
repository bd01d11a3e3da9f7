package dev.clockwise.profiling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.node.ObjectNode;

/** One tab of a headless Chromium, which must be on the PATH, driven by the DevTools protocol over a pipe. */
final class Chromium implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Process process;
    private final List<JsonNode> events = new ArrayList<>();
    private String session = "";
    private int lastId;

    Chromium(Path folder) throws IOException {
        // Chromium reads descriptor 3 and writes 4, and Java can only pass on the standard three.
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                "exec chromium \"$@\" 3<&0 4>&1 </dev/null >/dev/null",
                "chromium",
                "--headless",
                "--remote-debugging-pipe",
                "--disable-gpu",
                "--disable-smooth-scrolling",
                "--disable-quic",
                "--no-first-run",
                "--disable-sync",
                "--disable-background-networking",
                "--disable-component-update",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + folder));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        JsonNode tab = send("Target.createTarget", Map.of("url", "about:blank"));
        session = send("Target.attachToTarget", Map.of("targetId", tab.get("targetId"), "flatten", true))
                .get("sessionId")
                .asString();
        List.of("Page", "Runtime", "Network", "Log").forEach(domain -> send(domain + ".enable", Map.of()));
    }

    /** Sends a command and returns its result. */
    JsonNode send(String method, Map<String, ?> parameters) {
        post(method, parameters);
        JsonNode answer = read();
        while (answer.path("id").asInt(0) != lastId) {
            events.add(answer);
            answer = read();
        }
        if (answer.has("error")) {
            throw new IllegalStateException(method + " failed: " + answer.get("error"));
        }
        return answer.get("result");
    }

    /** Opens a file, and forgets the events of the page before. */
    void load(Path page) {
        events.clear();
        send("Page.navigate", Map.of("url", page.toUri().toString()));
        while (events("Page.loadEventFired").isEmpty()) {
            events.add(read());
        }
    }

    List<JsonNode> events(String method) {
        return events.stream()
                .filter(event -> event.path("method").asString("").equals(method))
                .map(event -> event.get("params"))
                .toList();
    }

    private void post(String method, Map<String, ?> parameters) {
        ObjectNode message = JSON.valueToTree(Map.of("id", ++lastId, "method", method, "params", parameters));
        if (!session.isEmpty()) {
            message.put("sessionId", session);
        }
        try {
            process.getOutputStream().write((message + "\0").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException("Chromium has ended, or is not on the PATH", e);
        }
    }

    private JsonNode read() {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        try {
            for (int next; (next = process.getInputStream().read()) != 0; message.write(next)) {
                if (next < 0) {
                    throw new IOException("Chromium has ended, or is not on the PATH");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return JSON.readTree(message.toByteArray());
    }

    /** Ends its helpers too, which would otherwise write into the folder while it is deleted. */
    @Override
    public void close() {
        List<ProcessHandle> all = new ArrayList<>(process.descendants().toList());
        all.add(process.toHandle());
        try {
            session = "";
            post("Browser.close", Map.of());
            process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
        } finally {
            all.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
