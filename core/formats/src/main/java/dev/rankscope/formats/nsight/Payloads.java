package dev.rankscope.formats.nsight;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableSet;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.formats.json.Json;
import dev.rankscope.formats.sqlite.Database;
import dev.rankscope.formats.sqlite.Row;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** Reads what NCCL attaches to its ranges, which an export has as JSON, as bytes, or not at all. */
final class Payloads {
    /** Before the fields come the domain, the schema, the length and the fields' offset. */
    private static final int HEADER_BYTES = 4 * Long.BYTES;

    /** NVTX's numbers for the types {@code int} and {@code uint32_t}; NCCL's other fields of interest have eight bytes. */
    private static final ImmutableSet<Integer> FOUR_BYTES = ImmutableSet.of(5, 6, 15, 16);

    /** A job repeats a few hundred payloads, unless its sizes vary. */
    private static final int REMEMBERED = 10_000;

    /**
     * Numbers are -1 where they are unknown.
     *
     * @param peer a position in the communicator
     * @param members the communicator's size, which only its initialisation gives
     */
    record Payload(String communicator, long bytes, int peer, int members) {
        static final Payload NONE = new Payload("", -1, -1, -1);

        static Payload of(Function<String, Tree> field) {
            String id = field.apply("NCCL communicator ID").text();
            return new Payload(
                    id.matches("[1-9]\\d{0,19}") ? id : "",
                    field.apply("Message size [bytes]").number(-1),
                    field.apply("Peer rank").integer(-1),
                    field.apply("No. of ranks").integer(-1));
        }
    }

    private record Field(int type, int offset) {}

    /** The two columns of {@code NVTX_EVENTS} that {@link #of} reads. */
    final String columns;

    private final Map<List<Long>, Map<String, Field>> schemas = new HashMap<>();
    private final Map<ByteBuffer, Payload> known = new HashMap<>();

    Payloads(Database database) throws SQLException {
        Set<String> present = database.columns("NVTX_EVENTS").keySet();
        columns = Stream.of("jsonText", "binaryData")
                .map(column -> present.contains(column) ? column : "NULL")
                .collect(Collectors.joining(", "));
        database.eachOf(
                "NVTX_PAYLOAD_SCHEMA_ENTRIES",
                "SELECT domainId, schemaId, name, type, offset FROM NVTX_PAYLOAD_SCHEMA_ENTRIES",
                row -> schemas.computeIfAbsent(List.of(row.number(0), row.number(1)), unseen -> new HashMap<>())
                        .put(row.text(2), new Field(row.integer(3), row.integer(4))));
    }

    Payload of(Row row, int column) throws SQLException {
        byte[] json = row.bytes(column);
        ByteBuffer data =
                ByteBuffer.wrap(json.length > 0 ? json : row.bytes(column + 1)).order(ByteOrder.LITTLE_ENDIAN);
        if (known.size() == REMEMBERED) {
            known.clear();
        }
        return known.computeIfAbsent(data, unseen -> json.length > 0 ? parse(new String(json, UTF_8)) : unpack(data));
    }

    private static Payload parse(String json) {
        try {
            return Payload.of(Json.tree(json)::get);
        } catch (JacksonException e) {
            return Payload.NONE;
        }
    }

    private Payload unpack(ByteBuffer data) {
        if (data.limit() < HEADER_BYTES) {
            return Payload.NONE;
        }
        Map<String, Field> fields = schemas.getOrDefault(List.of(data.getLong(0), data.getLong(Long.BYTES)), Map.of());
        return Payload.of(name -> {
            Field field = fields.get(name);
            if (field == null) {
                return new Tree(null);
            }
            long at = data.getLong(3 * Long.BYTES) + field.offset;
            boolean small = FOUR_BYTES.contains(field.type);
            return new Tree(
                    at < 0 || at > data.limit() - (small ? Integer.BYTES : Long.BYTES)
                            ? null
                            : small
                                    ? Integer.toString(data.getInt((int) at))
                                    : Long.toUnsignedString(data.getLong((int) at)));
        });
    }
}
