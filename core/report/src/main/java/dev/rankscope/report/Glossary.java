package dev.rankscope.report;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.rankscope.core.Result;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Hands out each of a result's terms once, for the first part of the page that uses it. */
final class Glossary {
    private final Map<String, String> unexplained;

    Glossary(Result result) {
        unexplained = new LinkedHashMap<>(result.terms());
    }

    /** Returns the terms in some texts that have not been explained yet. */
    List<Map<String, String>> explain(Stream<String> texts) {
        String all = Ascii.toLowerCase(texts.collect(Collectors.joining(" ")));
        List<String> used = unexplained.keySet().stream()
                .filter(term -> all.contains(Ascii.toLowerCase(term)))
                .filter(term -> Pattern.compile("\\b" + Pattern.quote(Ascii.toLowerCase(term)) + "s?\\b")
                        .matcher(all)
                        .find())
                .toList();
        return used.stream()
                .map(term -> Map.of("term", term, "meaning", requireNonNull(unexplained.remove(term))))
                .toList();
    }
}
