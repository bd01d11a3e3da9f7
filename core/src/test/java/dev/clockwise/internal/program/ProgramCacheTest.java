package dev.clockwise.internal.program;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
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
        ProgramCache cache = new ProgramCache(directory, 2500);
        assertThat(cache.isWritable()).isTrue();
        Path stranger = Files.write(directory.resolve("notes.txt"), new byte[5000]);
        List<String> keys = List.of("a".repeat(64), "b".repeat(64), "c".repeat(64));
        for (int i = 0; i < 2; i++) {
            cache.store(keys.get(i), new byte[1000]);
            Files.setLastModifiedTime(directory.resolve(keys.get(i) + ".program"), FileTime.fromMillis(1000L * i));
        }
        assertThat(cache.load(keys.get(0))).hasSize(1000);
        cache.store(keys.get(2), new byte[1000]);

        assertThat(keys).map(key -> cache.load(key) != null).containsExactly(true, false, true);
        assertThat(stranger).exists();
    }
}
