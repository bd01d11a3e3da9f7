package dev.clockwise.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.clockwise.internal.util.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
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
    private static final String FORMAT = "clockwise-program-2";
    private static final Pattern OWN_FILE = Pattern.compile("[0-9a-f]{64}\\.program(\\d+\\.tmp)?");
    // Drivers take further compiler options from variables such as these.
    private static final Pattern DRIVER_VARIABLE =
            Pattern.compile("(POCL|AMD_OCL|CL_CONFIG|IGC|OCL|RUSTICL|CLOVER)_.*");
    private static final String DRIVER_SETTINGS = driverSettings();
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
        return Stream.of(System.getenv("XDG_CACHE_HOME"), System.getenv("LOCALAPPDATA"))
                .filter(home -> home != null && !home.isBlank())
                .map(Path::of)
                .findFirst()
                .orElseGet(() -> Path.of(System.getProperty("user.home"), ".cache"))
                .resolve("clockwise");
    }

    private static String driverSettings() {
        Map<String, String> variables = new TreeMap<>(System.getenv());
        variables.keySet().removeIf(name -> !DRIVER_VARIABLE.matcher(name).matches());
        return variables.toString();
    }

    /** Loads the classes that a hit needs, and changes nothing. */
    void rehearse(String unknownKey) {
        try {
            LOG.trace("{} {} {}", load(unknownKey), checksum(unknownKey, new byte[1], 1), isPrivate());
            touch(file(unknownKey));
        } catch (IOException e) {
            LOG.trace("There is no cache yet", e);
        }
    }

    static String key(Unit unit, String device) {
        String inputs = String.join("\0", FORMAT, device, DRIVER_SETTINGS, unit.options(), unit.text());
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(inputs.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    byte @Nullable [] load(String key) {
        Path file = file(key);
        try {
            if (!Files.isRegularFile(file) || !isPrivate() || Files.size(file) > maxBytes) {
                return null;
            }
            byte[] stored = Files.readAllBytes(file);
            int length = stored.length - Long.BYTES;
            if (length < 0 || ByteBuffer.wrap(stored).getLong(length) != checksum(key, stored, length)) {
                LOG.debug("Ignoring the damaged cache entry {}", file);
                return null;
            }
            touch(file);
            return Arrays.copyOf(stored, length);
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

    void store(String key, byte[] entry) {
        Path file = file(key);
        try {
            Path partial = Files.createTempFile(directory, file.getFileName().toString(), ".tmp");
            try {
                Files.write(
                        partial,
                        ByteBuffer.allocate(entry.length + Long.BYTES)
                                .put(entry)
                                .putLong(checksum(key, entry, entry.length))
                                .array());
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
            evict();
        } catch (IOException e) {
            LOG.debug("Could not store {}", file, e);
        }
    }

    private Path file(String key) {
        return directory.resolve(key.concat(".program"));
    }

    private static long checksum(String key, byte[] entry, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(key.getBytes(UTF_8));
        checksum.update(entry, 0, length);
        return checksum.getValue() << Integer.SIZE | length;
    }

    private boolean isPosix() {
        return directory.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private boolean isPrivate() throws IOException {
        if (!isPosix()) {
            return true;
        }
        PosixFileAttributes attributes = Files.readAttributes(directory, PosixFileAttributes.class);
        // Only root can enter another user's private directory, so only root needs the owner checked.
        boolean root = System.getProperty("user.name").equals("root");
        return PRIVATE.containsAll(attributes.permissions())
                && (!root || attributes.owner().getName().equals("root"));
    }

    private static void touch(Path file) {
        try {
            Files.setLastModifiedTime(file, FileTime.fromMillis(System.currentTimeMillis()));
        } catch (IOException e) {
            LOG.trace("A read-only cache still serves {}", file, e);
        }
    }

    /** Deletes the entries that were used longest ago, and what crashed writers left, until the rest fit. */
    private void evict() throws IOException {
        record Entry(Path file, long bytes, FileTime used) {}
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(
                directory,
                file -> OWN_FILE.matcher(file.getFileName().toString()).matches())) {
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
