package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.error.BuildException;
import dev.clockwise.support.ForkedJvm;
import dev.clockwise.trace.ClCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
    @TempDir
    Path home;

    @TempDir
    Path sources;

    private Source source;

    private record Run(int value, boolean hit) {}

    @BeforeEach
    void writeSource() throws IOException {
        Files.writeString(sources.resolve("v.h"), "#define VALUE 1");
        source = Source.file(Files.writeString(sources.resolve("k.cl"), """
                #include "v.h"
                typedef short small;
                kernel void k(small extra, global int* out) { *out = VALUE + extra; }"""));
    }

    private Run run(Source built, Object cache) {
        try (var setting = TemporaryProperty.set("clockwise.cache", cache);
                Context cl = Context.create()) {
            Recorder recorder = Recorder.on(cl);
            Kernel kernel = cl.build(built).kernel("k");
            Buffer<int[]> out = cl.buffer(Type.INT, 1);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> kernel.with(1 << 20, out))
                    .withMessageContaining("range of short");
            return new Run(
                    cl.queue().enqueue(kernel.with(10, out).over(1)).read(out)[0],
                    recorder.count(ClCall.CREATE_PROGRAM_WITH_SOURCE) == 0);
        }
    }

    private Path onlyEntry() throws IOException {
        try (Stream<Path> files = Files.list(home.resolve("programs"))) {
            List<Path> all = files.toList();
            assertThat(all).hasSize(1);
            return all.get(0);
        }
    }

    @Test
    void hitsUntilAnythingChanges() throws IOException {
        assertThat(run(source, home)).isEqualTo(new Run(11, false));
        assertThat(run(source, home)).isEqualTo(new Run(11, true));
        assertThat(run(source.option("-cl-mad-enable"), home).hit).isFalse();
        assertThat(run(source.define("OTHER"), home).hit).isFalse();
        assertThat(run(source.uncached(), home).hit).isFalse();
        assertThat(run(source, "off").hit).isFalse();
        Files.writeString(sources.resolve("v.h"), "#define VALUE 2");
        assertThat(run(source, home)).isEqualTo(new Run(12, false));
    }

    @Test
    void aSourceWithoutIncludesHitsUntilAnythingChanges() throws IOException {
        String text = "kernel void k(short extra, global int* out) { *out = VALUE + extra + sizeof(__FILE__); }";
        Source plain = Source.of(text).define("VALUE", 1);
        assertThat(run(plain, home)).isEqualTo(new Run(18, false));
        assertThat(run(plain, home)).isEqualTo(new Run(18, true));
        assertThat(run(plain.define("VALUE", 2), home)).isEqualTo(new Run(19, false));
        assertThat(run(plain.option("-cl-mad-enable"), home).hit).isFalse();
        assertThat(run(plain.uncached(), home).hit).isFalse();

        Path file = Files.writeString(sources.resolve("plain.cl"), text);
        Source saved = Source.file(file).define("VALUE", 1);
        int expected = 12 + file.toString().length();
        assertThat(run(saved, home)).isEqualTo(new Run(expected, false));
        assertThat(run(saved, home)).isEqualTo(new Run(expected, true));
        Files.writeString(file, text.replace("+ extra", "- extra"));
        assertThat(run(saved, home)).isEqualTo(new Run(expected - 20, false));

        Source dated = Source.of(text).define("VALUE", "sizeof(__DATE__)");
        assertThat(List.of(run(dated, home), run(dated, home))).containsOnly(new Run(29, false));
    }

    @Test
    void anIncludeThatWasMissingIsNoticedOnceItExists() throws IOException {
        Files.writeString(sources.resolve("k.cl"), """
                #ifdef MORE
                #inc\\
                lude "later.h"
                #endif
                kernel void k(short extra, global int* out) { *out = VALUE + extra; }""");
        Source more = source.define("MORE");
        assertThatExceptionOfType(BuildException.class).isThrownBy(() -> run(more, home));
        for (int value = 1; value <= 2; value++) {
            Files.writeString(sources.resolve("later.h"), "#define VALUE " + value);
            assertThat(run(more, home)).isEqualTo(new Run(10 + value, false));
        }
    }

    @Test
    void anIncludeThatHidesAnotherIsNoticedAsItComesAndGoes(@TempDir Path first, @TempDir Path second)
            throws IOException {
        Source searching = source.includeFrom(first).includeFrom(second);
        Files.move(sources.resolve("v.h"), second.resolve("v.h"));
        assertThat(List.of(run(searching, home), run(searching, home)))
                .containsExactly(new Run(11, false), new Run(11, true));
        Files.writeString(first.resolve("v.h"), "#define VALUE 2");
        assertThat(run(searching, home)).isEqualTo(new Run(12, false));
        assertThat(run(source.includeFrom(second).includeFrom(first), home)).isEqualTo(new Run(11, false));
        Files.writeString(sources.resolve("v.h"), "#define VALUE 3");
        assertThat(run(searching, home)).isEqualTo(new Run(13, false));
        Files.delete(sources.resolve("v.h"));
        assertThat(run(searching, home)).isEqualTo(new Run(12, false));
    }

    @Test
    void anOptionalHeaderIsNoticedAsItComesAndGoes() throws IOException {
        Files.writeString(sources.resolve("v.h"), """
                #if defined(__has_include) && __has_include("tuning.h")
                #define VALUE 2
                #else
                #define VALUE 1
                #endif""");
        assertThat(List.of(run(source, home), run(source, home)))
                .containsExactly(new Run(11, false), new Run(11, true));
        Path tuning = Files.createFile(sources.resolve("tuning.h"));
        assertThat(List.of(run(source, home), run(source, home)))
                .containsExactly(new Run(12, false), new Run(12, true));
        Files.delete(tuning);
        assertThat(run(source, home)).isEqualTo(new Run(11, false));
    }

    @Test
    void anIncludeThroughAMacroIsCachedOnlyWhileItIsSwitchedOff() throws IOException {
        Files.writeString(sources.resolve("v.h"), "#define VALUE 1\n#ifdef CUSTOM\n#include CUSTOM\n#endif");
        assertThat(List.of(run(source, home), run(source, home)))
                .containsExactly(new Run(11, false), new Run(11, true));
        for (int value : new int[] {2, 3}) {
            Files.writeString(sources.resolve("custom.h"), "#undef VALUE\n#define VALUE " + value);
            assertThat(run(source.define("CUSTOM", "\"custom.h\""), home)).isEqualTo(new Run(10 + value, false));
        }
    }

    @Test
    void headersThatAllIncludeEachOtherAreCached() throws IOException {
        String all = IntStream.range(0, 40)
                .mapToObj(i -> "#include \"h" + i + ".h\"\n")
                .collect(Collectors.joining());
        for (int i = 0; i < 40; i++) {
            String guarded = i % 2 == 0 ? "#pragma once\nBODY" : "#ifndef H@\n#define H@\nBODY#endif";
            Files.writeString(
                    sources.resolve("h" + i + ".h"),
                    guarded.replace("BODY", all + "enum { E@ = @ };\n").replace("@", "" + i));
        }
        Files.writeString(sources.resolve("v.h"), all + "#define VALUE E39");
        assertThat(List.of(run(source, home), run(source, home)))
                .containsExactly(new Run(49, false), new Run(49, true));
    }

    @Test
    void globalVariablesStartRightInTheBuildThatFillsTheCache() {
        Source counting = Source.of("""
                #if defined(__opencl_c_program_scope_global_variables)
                global int start = 5;
                kernel void k(short extra, global int* out) { static global int more = 100; *out = start++ + more++ + extra; }
                #endif""").option("-cl-std=CL3.0");
        try (Context cl = Context.create()) {
            assumeTrue(
                    cl.device().spec.version().startsWith("OpenCL 3")
                            && !cl.build(counting.uncached()).kernelNames().isEmpty(),
                    "the device has no global variables");
        }
        assertThat(List.of(run(counting, home), run(counting, home)))
                .containsExactly(new Run(115, false), new Run(115, true));
    }

    @Test
    void aRelativeCacheHomeIsIgnored() throws Exception {
        Path relative = Path.of("target", "relative-cache-" + System.nanoTime());
        ForkedJvm.of(OneBuild.class)
                .environment("CLOCKWISE_CACHE", "")
                .environment("LOCALAPPDATA", "")
                .environment("XDG_CACHE_HOME", relative.toString())
                .environment("POCL_CACHE_DIR", sources.toString())
                .options("-Duser.home=" + home)
                .run()
                .successfulOutput();
        assertThat(home.resolve(".cache/clockwise/programs")).isNotEmptyDirectory();
        assertThat(relative.resolve("clockwise")).doesNotExist();
    }

    static final class OneBuild {
        private OneBuild() {}

        static void main() {
            try (Context cl = Context.create()) {
                cl.build(Source.of("kernel void k(int n) {}")).close();
            }
        }
    }

    @Test
    void aChangeInANestedIncludeIsNoticedWhateverItsSizeAndDate() throws IOException {
        Path nested = Files.createDirectory(sources.resolve("sub")).resolve("w.h");
        Files.writeString(sources.resolve("v.h"), "#include \"sub/u.h\"\n#include \"sub/w.h\"");
        Files.writeString(nested.resolveSibling("u.h"), "#include \"w.h\"");
        for (int value = 1; value <= 2; value++) {
            Files.writeString(nested, "#pragma once\nenum { VALUE = " + value + " };");
            Files.setLastModifiedTime(nested, FileTime.fromMillis(0));
            assertThat(List.of(run(source, home), run(source, home)))
                    .containsExactly(new Run(10 + value, false), new Run(10 + value, true));
        }
    }

    @Test
    void twoEqualIncludesThatBecomeOneFileAreNoticed() throws IOException {
        Files.writeString(sources.resolve("k.cl"), """
                kernel void k(short extra, global int* out) {
                    *out = extra;
                    #include "a.h"
                    #include "b.h"
                }""");
        Path a = Files.writeString(sources.resolve("a.h"), "#pragma once\n*out += 1;");
        Path b = Files.copy(a, sources.resolve("b.h"));
        assertThat(run(source, home)).isEqualTo(new Run(12, false));
        Files.delete(b);
        Files.createSymbolicLink(b, a);
        assertThat(run(source, home)).isEqualTo(new Run(11, false));
    }

    @Test
    void aFileThatIsNoLongerIncludedIsNotRead() throws IOException {
        Files.writeString(sources.resolve("v.h"), "#include \"w.h\"");
        Path dropped = Files.writeString(sources.resolve("w.h"), "#define VALUE 3");
        assertThat(run(source, home)).isEqualTo(new Run(13, false));
        Files.writeString(sources.resolve("v.h"), "#define VALUE 4");
        Files.write(dropped, new byte[17 << 20]);
        assertThat(run(source, home)).isEqualTo(new Run(14, false));
    }

    @Test
    void anIncludeThatOnlyTheCompilerCanFollowIsNeverCached() throws IOException {
        Files.writeString(sources.resolve("v.h"), "#define NAME \"w.h\"\n#include NAME");
        Files.writeString(sources.resolve("w.h"), "#define VALUE 3");
        assertThat(List.of(run(source, home), run(source, home))).containsOnly(new Run(13, false));
    }

    @Test
    void aDamagedEntryCostsARebuild() throws IOException {
        run(source, home);
        byte[] whole = Files.readAllBytes(onlyEntry());
        byte[] flipped = whole.clone();
        flipped[whole.length / 2] ^= 1;
        for (byte[] damaged : List.of(new byte[0], Arrays.copyOf(whole, whole.length / 2), flipped)) {
            Files.write(onlyEntry(), damaged);
            assertThat(run(source, home)).isEqualTo(new Run(11, false));
        }
        assertThat(run(source, home).hit).isTrue();
    }

    @Test
    void isPrivateAndDistrustsADirectoryThatIsNot() throws IOException {
        assumeTrue(
                home.getFileSystem().supportedFileAttributeViews().contains("posix"),
                "the file system has no such permissions");
        run(source, home);
        assertThat(Files.getPosixFilePermissions(onlyEntry())).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        Files.setPosixFilePermissions(home.resolve("programs"), PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThat(run(source, home)).isEqualTo(new Run(11, false));
    }

    @Test
    void rootDistrustsAnotherUsersDirectory() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can give a directory away");
        run(source, home);
        Files.setAttribute(home.resolve("programs"), "unix:uid", 12345);
        assertThat(run(source, home)).isEqualTo(new Run(11, false));
    }

    @Test
    void aHomeThatCannotBeWrittenCostsARebuild() throws IOException {
        assertThat(run(source, Files.createFile(home.resolve("not a directory"))))
                .isEqualTo(new Run(11, false));
    }
}
