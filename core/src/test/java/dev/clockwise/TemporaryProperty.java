package dev.clockwise;

/** Sets a system property until closed. */
record TemporaryProperty(String name, String before) implements AutoCloseable {
    static TemporaryProperty set(String name, Object value) {
        return new TemporaryProperty(name, System.setProperty(name, value.toString()));
    }

    @Override
    public void close() {
        if (before == null) {
            System.clearProperty(name);
        } else {
            System.setProperty(name, before);
        }
    }
}
