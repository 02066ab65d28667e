package dev.rankscope.formats.chrome;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a rank in a file's name, such as {@code rank3} or {@code worker_3}. */
public final class RankInName {
    private static final Pattern RANK = Pattern.compile("(?i)(?:rank|worker)[-_ ]?(\\d{1,7})(?!\\d)");

    private RankInName() {}

    /** Returns the rank, or -1. */
    public static int of(Path file) {
        Matcher found = RANK.matcher(String.valueOf(file.getFileName()));
        return found.find() ? Integer.parseInt(found.group(1)) : -1;
    }
}
