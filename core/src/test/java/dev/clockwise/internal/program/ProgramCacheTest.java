package dev.clockwise.internal.program;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramCacheTest {
    @Test
    void evictsWhatWasUsedLongestAgoAndNothingOfAnyoneElses(@TempDir Path home) throws IOException {
        Path directory = home.resolve("programs");
        ProgramCache cache = new ProgramCache(directory, 25_000);
        assertThat(cache.isWritable()).isTrue();
        Path stranger = Files.write(directory.resolve("notes.txt"), new byte[50_000]);
        List<CacheKey> keys = List.of(key("a"), key("b"), key("c"));
        for (int i = 0; i < 2; i++) {
            cache.store(keys.get(i), new byte[10_000]);
            Files.setLastModifiedTime(directory.resolve(keys.get(i).fileName), FileTime.fromMillis(1000L * i));
        }
        assertThat(cache.load(keys.get(0))).isEqualTo(ByteBuffer.allocate(10_000));
        cache.store(keys.get(2), new byte[10_000]);

        assertThat(keys).map(key -> cache.load(key) != null).containsExactly(true, false, true);
        assertThat(stranger).exists();
    }

    @Test
    void aFileOfTheRightNameButAnotherKeyIsNoHit(@TempDir Path home) throws IOException {
        Path directory = home.resolve("programs");
        ProgramCache cache = new ProgramCache(directory, ProgramCache.MAX_BYTES);
        assertThat(cache.isWritable()).isTrue();
        cache.store(key("ab"), new byte[] {1, 2});
        for (CacheKey other : List.of(key("ac"), key("a"), key("ab\1"), key("ab".repeat(100)))) {
            Files.copy(directory.resolve(key("ab").fileName), directory.resolve(other.fileName));
            assertThat(cache.load(other)).isNull();
        }
        assertThat(cache.load(key("ab"))).isEqualTo(ByteBuffer.wrap(new byte[] {1, 2}));
    }

    private static CacheKey key(String text) {
        return new CacheKey(new Unit("source", text, "", true), "device");
    }
}
