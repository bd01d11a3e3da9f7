package dev.clockwise.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.clockwise.internal.data.VectorLayout;
import dev.clockwise.internal.program.Includes.Lookup;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What the cache keeps of a program. The signatures are here because some drivers have none for a binary. */
final class CacheEntry {
    final List<Lookup> lookups;
    final Map<String, List<Param>> kernels;
    final String log;
    final byte[] binary;

    CacheEntry(List<Lookup> lookups, Map<String, List<Param>> kernels, String log, byte[] binary) {
        this.lookups = lookups;
        this.kernels = kernels;
        this.log = log;
        this.binary = binary;
    }

    byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(lookups.size());
            for (Lookup lookup : lookups) {
                out.writeInt(lookup.origin());
                writeText(out, lookup.path());
                writeText(out, lookup.name());
                out.writeInt(lookup.number());
                out.writeInt(lookup.firstNumber());
                writeText(out, lookup.text());
            }
            out.writeInt(kernels.size());
            for (Map.Entry<String, List<Param>> kernel : kernels.entrySet()) {
                writeText(out, kernel.getKey());
                out.writeInt(kernel.getValue().size());
                for (Param param : kernel.getValue()) {
                    writeText(out, param.name());
                    writeText(out, param.type());
                    writeText(out, param.kind().name());
                    writeText(out, Objects.toString(param.element(), ""));
                    out.writeInt(param.bytes());
                    writeFields(out, param.fields());
                }
            }
            writeText(out, log);
            out.write(binary);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static CacheEntry of(ByteBuffer in) {
        List<Lookup> lookups = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            lookups.add(new Lookup(in.getInt(), readText(in), readText(in), in.getInt(), in.getInt(), readText(in)));
        }
        Map<String, List<Param>> kernels = new LinkedHashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            String name = readText(in);
            Param[] params = new Param[in.getInt()];
            for (int i = 0; i < params.length; i++) {
                params[i] = new Param(
                        readText(in),
                        readText(in),
                        Param.Kind.valueOf(readText(in)),
                        VectorLayout.named(readText(in)),
                        in.getInt(),
                        readFields(in));
            }
            kernels.put(name, List.of(params));
        }
        String log = readText(in);
        byte[] binary = new byte[in.remaining()];
        in.get(binary);
        return new CacheEntry(lookups, kernels, log, binary);
    }

    private static void writeFields(DataOutputStream out, List<Param.Field> fields) throws IOException {
        out.writeInt(fields.size());
        for (Param.Field field : fields) {
            writeText(out, field.name());
            out.writeInt(field.offset());
            out.writeInt(field.bytes());
            writeText(out, Objects.toString(field.element(), ""));
            writeFields(out, field.fields());
        }
    }

    private static List<Param.Field> readFields(ByteBuffer in) {
        List<Param.Field> fields = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            fields.add(new Param.Field(
                    readText(in), in.getInt(), in.getInt(), VectorLayout.named(readText(in)), readFields(in)));
        }
        return fields;
    }

    private static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String readText(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }
}
