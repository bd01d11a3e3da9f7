package dev.clockwise.tools.agent;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that forgets what was used longest ago, so that its memory is bounded. */
@SuppressWarnings("serial")
final class Recent<K, V> extends LinkedHashMap<K, V> {
    private static final int MOST = 10_000;

    Recent() {
        super(16, 0.75f, true);
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > MOST;
    }
}
