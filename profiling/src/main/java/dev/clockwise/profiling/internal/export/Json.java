package dev.clockwise.profiling.internal.export;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The stored form: {@code {"format": "clockwise-KIND", "version": 1, "data": ...}}, the data being a record's components. */
public final class Json {
    /** Raise this, and migrate older data in {@link #read}, whenever a stored record changes. */
    private static final int VERSION = 1;

    static final JsonMapper MAPPER = JsonMapper.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(MapperFeature.CAN_OVERRIDE_ACCESS_MODIFIERS, MapperFeature.AUTO_DETECT_IS_GETTERS)
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .enable(
                    DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                    DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
            .build();

    private Json() {}

    static void write(Writer out, String kind, Record data) throws IOException {
        try (JsonGenerator json = MAPPER.createGenerator(out)) {
            json.writeStartObject();
            json.writeStringField("format", "clockwise-" + kind);
            json.writeNumberField("version", VERSION);
            json.writePOJOField("data", data);
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    public static <T extends Record> T read(Path file, String kind, Class<T> type) throws IOException {
        try {
            // Two passes, because a tool that sorts keys puts the data before the version that says how to read it.
            String format = field(file, "format", JsonParser::getText);
            if (!("clockwise-" + kind).equals(format)) {
                throw new IOException(
                        file + " is not a Clockwise " + kind + (format == null ? "" : " but a " + format));
            }
            Integer version = field(file, "version", JsonParser::getIntValue);
            if (version == null || version < 1) {
                throw new IOException(file + " is damaged: it has no format version");
            }
            if (version > VERSION) {
                throw new IOException(file + " has format version " + version + ", and this release reads up to "
                        + VERSION + ". Upgrade Clockwise.");
            }
            T data = field(file, "data", json -> json.readValueAs(type));
            if (data == null) {
                throw new IOException(file + " is damaged: it has no data");
            }
            return data;
        } catch (JacksonException e) {
            String line = e.getLocation() == null
                    ? ""
                    : " at line " + e.getLocation().getLineNr() + ", column "
                            + e.getLocation().getColumnNr();
            throw new IOException(file + " is damaged or not JSON" + line + ": " + e.getOriginalMessage(), e);
        }
    }

    private interface ValueReader<T> {
        T read(JsonParser json) throws IOException;
    }

    private static <T> @Nullable T field(Path file, String name, ValueReader<T> reader) throws IOException {
        try (JsonParser json = MAPPER.createParser(Files.newInputStream(file))) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                return null;
            }
            T value = null;
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                json.nextToken();
                if (field.equals(name)) {
                    value = reader.read(json);
                    if (!name.equals("data")) {
                        return value;
                    }
                }
                json.skipChildren();
            }
            if (json.nextToken() != null) {
                throw new IOException(
                        file + " is damaged: more follows its end. To join reports, read each and use plus().");
            }
            return value;
        }
    }
}
