package dev.clockwise.profiling.internal.export;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;

/** The stored form: {@code {"format": "clockwise-KIND", "version": N, "data": ...}}, the data being a record's components. */
public final class Json {
    // The format has those defaults: components in their own order, and constants by name.
    static final JsonMapper MAPPER = JsonMapper.builderWithJackson2Defaults()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(MapperFeature.CAN_OVERRIDE_ACCESS_MODIFIERS)
            .changeDefaultVisibility(visible -> visible.withIsGetterVisibility(Visibility.NONE))
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .enable(
                    DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .changeDefaultNullHandling(_ -> JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
            .build();

    private Json() {}

    static void write(Writer out, String kind, Record data) {
        try (JsonGenerator json = MAPPER.createGenerator(out)) {
            json.writeStartObject();
            json.writeStringProperty("format", "clockwise-" + kind);
            json.writeNumberProperty("version", Migrations.versionOf(kind));
            json.writePOJOProperty("data", data);
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    public static <T extends Record> T read(Path file, String kind, Class<T> type) throws IOException {
        try {
            // Two passes, because a tool that sorts keys puts the data before the version that says how to read it.
            String format = field(file, "format", JsonParser::getString);
            if (!("clockwise-" + kind).equals(format)) {
                throw new IOException(
                        file + " is not a Clockwise " + kind + (format == null ? "" : " but a " + format));
            }
            Integer version = field(file, "version", JsonParser::getIntValue);
            if (version == null || version < 1) {
                throw new IOException(file + " is damaged: it has no format version");
            }
            int latest = Migrations.versionOf(kind);
            if (version > latest) {
                throw new IOException(file + " has format version " + version + ", and this release reads up to "
                        + latest + ". Upgrade Clockwise.");
            }
            T data = field(
                    file,
                    "data",
                    json -> version == latest
                            ? json.readValueAs(type)
                            : MAPPER.treeToValue(Migrations.migrate(json.readValueAsTree()), type));
            if (data == null) {
                throw new IOException(file + " is damaged: it has no data");
            }
            return data;
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (JacksonException e) {
            String line = e.getLocation() == null
                    ? ""
                    : " at line " + e.getLocation().getLineNr() + ", column "
                            + e.getLocation().getColumnNr();
            throw new IOException(file + " is damaged or not JSON" + line + ": " + e.getOriginalMessage(), e);
        }
    }

    private static <T> @Nullable T field(Path file, String name, Function<JsonParser, T> reader) throws IOException {
        try (JsonParser json = MAPPER.createParser(Files.newInputStream(file))) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                return null;
            }
            T value = null;
            for (String field = json.nextName(); field != null; field = json.nextName()) {
                json.nextToken();
                if (field.equals(name)) {
                    value = reader.apply(json);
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
