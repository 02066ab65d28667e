package dev.rankscope.formats.chrome;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSet;
import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.rankscope.core.data.Launch;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.formats.json.Decimals;
import dev.rankscope.formats.json.Json;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** The event of a Chrome trace that is being read. One instance is filled again and again. */
public final class TraceEvent {
    public static final String STEP = "ProfilerStep#";

    /** Their first input is an activation, not a weight. */
    public static final ImmutableSet<String> SIZED_OPERATORS = ImmutableSet.of(
            "aten::mm",
            "aten::bmm",
            "aten::matmul",
            "aten::linear",
            "aten::convolution",
            "aten::scaled_dot_product_attention",
            "aten::_flash_attention_forward");

    private static final Tree NOTHING = new Tree(null);

    public char phase;
    public String category = "";
    public String name = "";
    public long process;

    /** The process's id where that is text; otherwise empty. */
    public String processText = "";

    public long thread;
    public long start;
    public long duration;

    /** Ties device work to its launch: Kineto's {@code correlation}, Ascend's {@code connection_id}. */
    public long correlation;

    public long autogradSequence;

    /** The elements in the first input of an operator whose time follows the batch's tokens; 0 for any other. */
    public long elements;

    /** The arguments that only communication and metadata events need. */
    private @Nullable Map<String, Tree> arguments;

    private final RecentStrings strings;

    TraceEvent(RecentStrings strings) {
        this.strings = strings;
    }

    public long end() {
        return LongMath.saturatedAdd(start, duration);
    }

    public Launch launch() {
        return correlation < 0 ? Launch.UNKNOWN : Launch.by(correlation);
    }

    public Tree argument(String key) {
        Tree found = arguments == null ? null : arguments.get(key);
        return found != null ? found : NOTHING;
    }

    /** Returns the number of a {@code ProfilerStep#N} name, or -1. */
    public static int stepNumber(String name) {
        return name.startsWith(STEP) ? requireNonNullElse(Ints.tryParse(name.substring(STEP.length())), -1) : -1;
    }

    /** Reads the object at whose start the parser stands. */
    void read(JsonParser parser) {
        phase = ' ';
        category = "";
        name = "";
        process = 0;
        processText = "";
        thread = 0;
        start = Decimals.NONE;
        duration = Decimals.NONE;
        correlation = -1;
        autogradSequence = -1;
        elements = 0;
        arguments = null;
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            JsonToken token = parser.nextToken();
            if (token == JsonToken.START_OBJECT && key.equals("args")) {
                readArguments(parser);
            } else if (token.isStructStart()) {
                parser.skipChildren();
            } else if (phase == ' ' || phase == 'X' || phase == 'M') {
                readField(key, parser);
            }
        }
    }

    private void readField(String key, JsonParser parser) {
        switch (key) {
            case "ph" ->
                phase = parser.getStringLength() == 1 ? parser.getStringCharacters()[parser.getStringOffset()] : '?';
            case "cat" -> category = strings.of(parser);
            case "name" -> name = strings.of(parser);
            case "pid" -> {
                process = id(parser);
                processText = parser.currentToken() == JsonToken.VALUE_STRING ? strings.of(parser) : "";
            }
            case "tid" -> thread = id(parser);
            case "ts" -> start = Decimals.nanos(parser);
            case "dur" -> duration = Decimals.nanos(parser);
            default -> {}
        }
    }

    private void readArguments(JsonParser parser) {
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            parser.nextToken();
            switch (key) {
                case "correlation", "connection_id" -> correlation = number(parser);
                case "Sequence number" -> autogradSequence = number(parser);
                case "Collective name",
                        "Process Group Name",
                        "Process Group ID",
                        "Process Group Description",
                        "Process Group Ranks",
                        "Group size",
                        "Seq",
                        "In msg nelems",
                        "Out msg nelems",
                        "dtype",
                        "Src Rank",
                        "Dst Rank",
                        "name",
                        "labels",
                        "data_type",
                        "count",
                        "Task Type",
                        "event_type" -> keep(key, parser);
                case "Input Dims", "Input type", "Concrete Inputs" -> {
                    // Every operator has these, so they are parsed only where they can describe a message.
                    if (name.isEmpty()
                            || name.startsWith("nccl:")
                            || name.startsWith("gloo:")
                            || name.startsWith("c10d::")) {
                        keep(key, parser);
                    } else if (key.equals("Input Dims") && SIZED_OPERATORS.contains(name)) {
                        elements = firstShape(parser);
                    }
                }
                default -> {}
            }
            parser.skipChildren();
        }
    }

    /** Returns the product of the first list in a list of shapes, and leaves the parser at the end of them all. */
    private static long firstShape(JsonParser parser) {
        if (!parser.isExpectedStartArrayToken()) {
            return 0;
        }
        long product = 0;
        boolean first = true;
        for (JsonToken token = parser.nextToken();
                token != JsonToken.END_ARRAY;
                token = parser.nextToken(), first = false) {
            if (first && token == JsonToken.START_ARRAY) {
                for (product = 1; parser.nextToken() != JsonToken.END_ARRAY; parser.skipChildren()) {
                    product = LongMath.saturatedMultiply(product, Math.max(0, number(parser)));
                }
            }
            parser.skipChildren();
        }
        return product;
    }

    private void keep(String key, JsonParser parser) {
        JsonToken token = parser.currentToken();
        arguments = arguments == null ? new HashMap<>() : arguments;
        arguments.put(
                key,
                token.isStructStart()
                        ? Json.tree(parser, Json.MAX_ARGUMENT_ITEMS)
                        : new Tree(token == JsonToken.VALUE_NULL ? null : strings.of(parser)));
    }

    private static long number(JsonParser parser) {
        return parser.currentToken() == JsonToken.VALUE_NUMBER_INT
                        && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER
                ? parser.getLongValue()
                : -1;
    }

    /** Process and thread ids may be any text. */
    private static long id(JsonParser parser) {
        long number = number(parser);
        return number >= 0
                ? number
                : requireNonNullElse(Longs.tryParse(parser.getString()), (long)
                        parser.getString().hashCode());
    }
}
