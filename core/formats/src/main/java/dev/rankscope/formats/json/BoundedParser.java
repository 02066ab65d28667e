package dev.rankscope.formats.json;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.util.JsonParserDelegate;

/** Refuses a JSON value that is too large to be kept, before it fills the memory. A small gzip file can hold a huge one. */
final class BoundedParser extends JsonParserDelegate {
    private final int maxTokens;
    private int tokens;
    private long characters;

    BoundedParser(JsonParser parser, int maxTokens) {
        super(parser);
        this.maxTokens = maxTokens;
    }

    @Override
    public @Nullable JsonToken nextToken() {
        JsonToken token = delegate.nextToken();
        characters += token == null ? 0 : delegate.getStringLength();
        if (++tokens > maxTokens || characters > Json.MAX_TOKEN) {
            throw new StreamConstraintsException(
                    "A value is past the limit of " + maxTokens + " items or " + Json.MAX_TOKEN + " characters");
        }
        return token;
    }

    @Override
    public @Nullable JsonToken nextValue() {
        JsonToken token = nextToken();
        return token == JsonToken.PROPERTY_NAME ? nextToken() : token;
    }

    @Override
    public @Nullable String nextName() {
        return nextToken() == JsonToken.PROPERTY_NAME ? currentName() : null;
    }
}
