package dev.clockwise.trace;

import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** The native handles that were live at one moment, and the bytes behind them. Kinds with none are left out. */
public record Resources(Map<ResourceKind, Long> handles, Map<ResourceKind, Long> bytes) {
    public Resources {
        handles = Map.copyOf(handles);
        bytes = Map.copyOf(bytes);
    }

    /** Returns the live handles of one kind. */
    public long handles(ResourceKind kind) {
        return handles.getOrDefault(kind, 0L);
    }

    /** Returns the bytes held by one kind. */
    public long bytes(ResourceKind kind) {
        return bytes.getOrDefault(kind, 0L);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ").setEmptyValue("no live handles");
        for (ResourceKind kind : ResourceKind.values()) {
            if (handles(kind) != 0) {
                String size = bytes(kind) == 0 ? "" : " (" + Units.bytes(bytes(kind)) + ")";
                text.add(kind.name().toLowerCase(Locale.ROOT) + ": " + handles(kind) + size);
            }
        }
        return text.toString();
    }
}
