package dev.rankscope.report;

import dev.rankscope.core.Finding;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** Writes a result as JSON. */
final class ResultJson {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    private ResultJson() {}

    static JsonGenerator generator(Writer out) {
        return FACTORY.createGenerator(ObjectWriteContext.empty(), out);
    }

    static void write(Result result, Writer out) {
        try (JsonGenerator json = generator(out)) {
            json.writeStartObject();
            field(json, "verdict", result.verdict().orElse(null));
            field(json, "summary", result.summary());
            field(json, "warnings", result.warnings());
            json.writeArrayPropertyStart("findings");
            for (Finding finding : result.findings()) {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                fields.put("kind", finding.kind());
                fields.put("ranks", finding.ranks());
                fields.put("summary", finding.summary());
                fields.put(
                        "savedNsPerStep",
                        finding.savedPerStep().map(Duration::toNanos).orElse(null));
                fields.put("evidence", finding.evidence());
                fields.put("remedy", finding.remedy());
                finding.details().forEach(fields::putIfAbsent);
                value(json, fields);
            }
            json.writeEndArray().writeObjectPropertyStart("tables");
            for (Table table : result.tables()) {
                List<String> columns = table.columns();
                json.writeArrayPropertyStart(table.name());
                for (int row = 0; row < table.size(); row++) {
                    json.writeStartObject();
                    for (int column = 0; column < columns.size(); column++) {
                        field(json, columns.get(column), table.cell(row, column));
                    }
                    json.writeEndObject();
                }
                json.writeEndArray();
            }
            json.writeEndObject().writeEndObject();
        } catch (JacksonIOException e) {
            throw new UncheckedIOException(e.getCause());
        }
    }

    static void field(JsonGenerator json, String name, @Nullable Object value) {
        value(json.writeName(name), value);
    }

    static void value(JsonGenerator json, @Nullable Object value) {
        if (value == null || (value instanceof Number number && !Double.isFinite(number.doubleValue()))) {
            json.writeNull();
        } else if (value instanceof Double real) {
            json.writeNumber(real);
        } else if (value instanceof Float real) {
            json.writeNumber(real);
        } else if (value instanceof Long || value instanceof Integer) {
            json.writeNumber(((Number) value).longValue());
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else if (value instanceof Collection<?> items) {
            json.writeStartArray();
            items.forEach(item -> value(json, item));
            json.writeEndArray();
        } else if (value instanceof Map<?, ?> fields) {
            json.writeStartObject();
            fields.forEach((name, field) -> field(json, String.valueOf(name), field));
            json.writeEndObject();
        } else {
            json.writeString(value.toString());
        }
    }
}
