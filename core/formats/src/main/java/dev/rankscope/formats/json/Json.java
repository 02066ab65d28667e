package dev.rankscope.formats.json;

import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.internal.Tree;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.jr.ob.JSON;

/** The JSON settings that every reader shares. */
public final class Json {
    public static final int MAX_DEPTH = 200;
    public static final int MAX_TOKEN = 16 << 20;

    /** Twice the largest job, whose group of all ranks is the longest list that a header has. */
    public static final int MAX_HEADER_ITEMS = 2 * RankRecorder.MAX_RANKS;

    /** An event's argument lists the shapes of at most some thousand tensors. */
    public static final int MAX_ARGUMENT_ITEMS = 200_000;

    public static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(MAX_TOKEN)
                    .build())
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private Json() {}

    /** Reads the value at which the parser stands, with exact decimals. One past the limits is a {@code StreamConstraintsException}. */
    public static Tree tree(JsonParser parser) {
        return tree(parser, MAX_HEADER_ITEMS);
    }

    public static Tree tree(JsonParser parser, int maxItems) {
        return new Tree(
                parser.currentToken() == null ? null : Trees.READER.anyFrom(new BoundedParser(parser, maxItems)));
    }

    public static Tree tree(String text) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            parser.nextToken();
            return tree(parser);
        }
    }

    /** Loaded on first use, since many profiles need no tree. */
    private static final class Trees {
        static final JSON READER = JSON.builder(FACTORY)
                .enable(JSON.Feature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(JSON.Feature.FAIL_ON_DUPLICATE_MAP_KEYS)
                .build();
    }
}
