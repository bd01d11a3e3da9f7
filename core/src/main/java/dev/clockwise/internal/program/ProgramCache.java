package dev.clockwise.internal.program;

import static java.util.Objects.requireNonNull;

import dev.clockwise.internal.util.Settings;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Program binaries on disk. Drivers crash on a damaged binary and run whatever a sound one holds, so entries are
 * checksummed and the directory must be the user's alone. Whatever goes wrong here costs a rebuild and nothing else.
 */
public final class ProgramCache {
    static final long MAX_BYTES = 256L << 20;

    private static final Logger LOG = LoggerFactory.getLogger(ProgramCache.class);
    private static final String OWN_FILE = "[0-9a-f]{1,64}\\.program(\\d+\\.tmp)?";
    /** An entry is marked as used at most this often, since that costs as much as reading it. */
    private static final long TOUCH_MILLIS = 600_000;

    private static final int GROUP_AND_OTHERS = 0b000_111_111;
    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");

    private final Path directory;
    private final long maxBytes;

    ProgramCache(Path directory, long maxBytes) {
        this.directory = directory;
        this.maxBytes = maxBytes;
    }

    /** Returns the cache that {@code clockwise.cache} asks for, or null if that is {@code off}. */
    public static @Nullable ProgramCache configured() {
        String setting = Settings.get("cache").orElse("");
        if (setting.equalsIgnoreCase("off") || setting.equalsIgnoreCase("false")) {
            return null;
        }
        try {
            return new ProgramCache(
                    (setting.isEmpty() ? defaultDirectory() : Path.of(setting)).resolve("programs"), MAX_BYTES);
        } catch (InvalidPathException e) {
            LOG.warn("Programs are not cached: {}", e.getMessage());
            return null;
        }
    }

    private static Path defaultDirectory() {
        for (String variable : List.of("XDG_CACHE_HOME", "LOCALAPPDATA")) {
            String home = System.getenv(variable);
            if (home != null && Path.of(home).isAbsolute()) {
                return Path.of(home, "clockwise");
            }
        }
        return Path.of(System.getProperty("user.home"), ".cache", "clockwise");
    }

    /** A file is the key's length, the key, the entry, and a checksum of those. */
    @Nullable
    ByteBuffer load(CacheKey key) {
        File file = file(key).toFile();
        try {
            if (!isPrivate() || file.length() > maxBytes || !file.isFile()) {
                return null;
            }
            byte[] stored;
            try (InputStream in = new FileInputStream(file)) {
                stored = in.readAllBytes();
            }
            int start = Integer.BYTES + key.bytes.length;
            int end = stored.length - Long.BYTES;
            ByteBuffer fields = ByteBuffer.wrap(stored);
            if (end < start
                    || fields.getLong(end) != checksum(stored, end)
                    || fields.getInt(0) != key.bytes.length
                    || !Arrays.equals(stored, Integer.BYTES, start, key.bytes, 0, key.bytes.length)) {
                LOG.debug("Ignoring {}, which is damaged or another program's", file);
                return null;
            }
            long now = System.currentTimeMillis();
            if (now - file.lastModified() > TOUCH_MILLIS && !file.setLastModified(now)) {
                LOG.trace("A read-only cache still serves {}", file);
            }
            return fields.limit(end).position(start);
        } catch (IOException e) {
            LOG.debug("Could not read {}", file, e);
            return null;
        }
    }

    /** Returns whether an entry could be stored, so that no binary is fetched in vain. */
    boolean isWritable() {
        try {
            if (isPosix()) {
                Files.createDirectories(directory, PosixFilePermissions.asFileAttribute(PRIVATE));
            } else {
                Files.createDirectories(directory);
            }
            return Files.isWritable(directory) && isPrivate();
        } catch (IOException e) {
            LOG.debug("Programs are not cached in {}", directory, e);
            return false;
        }
    }

    void store(CacheKey key, byte[] entry) {
        ByteBuffer whole = ByteBuffer.allocate(Integer.BYTES + key.bytes.length + entry.length + Long.BYTES);
        whole.putInt(key.bytes.length).put(key.bytes).put(entry).putLong(checksum(whole.array(), whole.position()));
        Path file = file(key);
        try {
            Path partial = Files.createTempFile(directory, file.getFileName().toString(), ".tmp");
            try {
                Files.write(partial, whole.array());
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
            evict();
        } catch (IOException e) {
            LOG.debug("Could not store {}", file, e);
        }
    }

    private Path file(CacheKey key) {
        return directory.resolve(key.fileName);
    }

    static long checksum(byte[] bytes, int length) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes, 0, length);
        return (long) length << Integer.SIZE | checksum.getValue();
    }

    private boolean isPosix() {
        return directory.getFileSystem().supportedFileAttributeViews().contains("unix");
    }

    private boolean isPrivate() throws IOException {
        if (!isPosix()) {
            return true;
        }
        // By number, since looking up the owner's name reads the user database.
        Map<String, Object> attributes = Files.readAttributes(directory, "unix:mode,uid");
        // Only root can enter another user's private directory, so only root needs the owner checked.
        boolean root = System.getProperty("user.name").equals("root");
        return ((Integer) requireNonNull(attributes.get("mode")) & GROUP_AND_OTHERS) == 0
                && (!root || Integer.valueOf(0).equals(attributes.get("uid")));
    }

    /** Deletes the entries that were used longest ago, and what crashed writers left, until the rest fit. */
    private void evict() throws IOException {
        record Entry(Path file, long bytes, FileTime used) {}
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(
                directory, file -> file.getFileName().toString().matches(OWN_FILE))) {
            for (Path file : files) {
                try {
                    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
                    entries.add(new Entry(file, attributes.size(), attributes.lastModifiedTime()));
                } catch (NoSuchFileException e) {
                    LOG.trace("Another process removed {}", file, e);
                }
            }
        }
        entries.sort(Comparator.comparing(Entry::used).reversed());
        long kept = 0;
        for (Entry entry : entries) {
            kept += entry.bytes;
            if (kept > maxBytes) {
                Files.deleteIfExists(entry.file);
            }
        }
    }
}
