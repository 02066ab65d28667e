package dev.rankscope.formats.chrome;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites one damaged event as valid JSON, as far as its writer's usual faults go. */
final class TraceRepair {
    private static final Pattern KEY_END = Pattern.compile("\"\\s*+:");
    private static final Pattern VALUE_END =
            Pattern.compile("\\s*+(?:,\\s*+\"[^\"\\n]{1,80}+\"\\s*+:|}\\s*+(?:[,}\\]]|\\z))");
    private static final Pattern ITEM_END = Pattern.compile("\\s*+[,\\]]");
    private static final Pattern LITERAL =
            Pattern.compile("-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][-+]?\\d++)?|true|false|null");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:[\"\\\\/bfnrt]|u\\p{XDigit}{4})");

    private final String text;
    private final StringBuilder out = new StringBuilder();
    private final Matcher matcher;
    private int at;

    private TraceRepair(String text) {
        this.text = text;
        this.matcher = KEY_END.matcher(text);
    }

    static String of(String event) {
        return new TraceRepair(event).run();
    }

    private String run() {
        Deque<Character> open = new ArrayDeque<>();
        while (at < text.length()) {
            char c = text.charAt(at++);
            boolean inArray = Objects.equals(open.peek(), '[');
            if (c == '"' && !inArray) {
                at--;
                copyKey();
            } else if (c == '"') {
                copyString(ITEM_END);
            } else if (inArray && "[]{},".indexOf(c) < 0 && !Character.isWhitespace(c)) {
                at--;
                copyBare(ITEM_END);
            } else {
                out.append(c);
                if (c == '{' || c == '[') {
                    open.push(c);
                } else if (c == '}' || c == ']') {
                    open.poll();
                }
            }
        }
        return out.toString();
    }

    /** Copies a key, and its value unless that is an object or an array. */
    private void copyKey() {
        int end = matcher.usePattern(KEY_END).find(at + 1) ? matcher.end() : text.length();
        out.append(text, at, end);
        at = end;
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        if (text.startsWith("\"", at)) {
            at++;
            copyString(VALUE_END);
        } else if (!text.startsWith("{", at) && !text.startsWith("[", at)) {
            copyBare(VALUE_END);
        }
    }

    /** A quote ends a string only where what follows makes sense. */
    private void copyString(Pattern follower) {
        out.append('"');
        while (at < text.length() && !(text.charAt(at) == '"' && matches(follower, at + 1))) {
            if (text.charAt(at) == '\\'
                    && matches(ESCAPE, at)
                    && !(text.charAt(at + 1) == '"' && matches(follower, at + 2))) {
                out.append(text, at, at + 2);
                at += 2;
            } else {
                escape(text.charAt(at++));
            }
        }
        at++;
        out.append('"');
    }

    private void copyBare(Pattern follower) {
        int from = at;
        while (at < text.length() && !(",}]".indexOf(text.charAt(at)) >= 0 && matches(follower, at))) {
            at++;
        }
        String word = text.substring(from, at).strip();
        if (LITERAL.matcher(word).matches()) {
            out.append(word);
        } else {
            out.append('"');
            word.chars().forEach(c -> escape((char) c));
            out.append('"');
        }
    }

    private void escape(char c) {
        out.append(c == '"' || c == '\\' ? "\\" : "").append(c < ' ' ? ' ' : c);
    }

    private boolean matches(Pattern pattern, int from) {
        return matcher.usePattern(pattern).region(from, text.length()).lookingAt();
    }
}
