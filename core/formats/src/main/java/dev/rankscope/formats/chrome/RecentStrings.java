package dev.rankscope.formats.chrome;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/**
 * Hands out the same string for the same characters. A trace repeats a few hundred names millions of times, and a string
 * that is reused costs no allocation, keeps its hash, and compares by identity.
 */
final class RecentStrings {
    private static final int SLOTS = 1 << 11;

    /** Longer names are rare, and would make the table large. */
    private static final int LONGEST = 2_000;

    private final char[] @Nullable [] keys = new char[SLOTS][];
    private final String[] strings = new String[SLOTS];

    /** Returns the text of the parser's token. */
    String of(JsonParser parser) {
        int length = parser.getStringLength();
        if (length == 0 || length > LONGEST) {
            return parser.getString();
        }
        char[] text = parser.getStringCharacters();
        int from = parser.getStringOffset();
        int hash = length;
        for (int at = from + length - 1, stride = 1 + length / 8; at >= from; at -= stride) {
            hash = 31 * hash + text[at];
        }
        int slot = (hash ^ hash >>> 11) & (SLOTS - 1);
        char[] key = keys[slot];
        if (key == null || !Arrays.equals(key, 0, key.length, text, from, from + length)) {
            keys[slot] = Arrays.copyOfRange(text, from, from + length);
            strings[slot] = new String(text, from, length);
        }
        return strings[slot];
    }
}
