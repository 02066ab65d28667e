package dev.rankscope.advisor.read;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.rankscope.advisor.CpuSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads {@code lscpu}: its summary, its rows per CPU, and the JSON forms of both. */
final class Lscpu {
    // The JSON forms are matched as text, since version 2.38 writes a bare dash for an unknown value.
    private static final Pattern FIELD =
            Pattern.compile("\"field\"\\s*+:\\s*+\"([^\"]*+)\"\\s*+,\\s*+\"data\"\\s*+:\\s*+\"([^\"]*+)\"");
    private static final Pattern OBJECT = Pattern.compile("\\{[^{}]*+}");
    private static final Pattern PAIR = Pattern.compile("\"([^\"]*+)\"\\s*+:\\s*+(\"[^\"]*+\"|[^,}\\s]++)");
    private static final Pattern HEADER = Pattern.compile("(?i)(?=.*\\bcpu\\b)(?=.*\\bcore\\b)[#\\w,;\":\\s-]++");

    private Lscpu() {}

    static boolean read(List<String> lines, HostFacts host) {
        String text = String.join("\n", lines);
        if (text.contains("\"lscpu\"")) {
            return summary(
                    FIELD.matcher(text)
                            .results()
                            .map(field -> field.group(1) + " " + field.group(2))
                            .toList(),
                    host);
        } else if (text.contains("\"cpus\"")) {
            return rows(
                    OBJECT.matcher(text)
                            .results()
                            .map(object -> {
                                Map<String, String> row = new HashMap<>();
                                PAIR.matcher(object.group())
                                        .results()
                                        .forEach(pair -> row.put(
                                                Ascii.toLowerCase(pair.group(1)),
                                                pair.group(2).replace("\"", "")));
                                return row;
                            })
                            .toList(),
                    host);
        }
        boolean table = rows(table(lines), host);
        return summary(unwrapped(lines), host) || table;
    }

    private static List<Map<String, String>> table(List<String> lines) {
        int header = Iterables.indexOf(
                lines,
                line -> line.length() < 300
                        && !line.contains(": ")
                        && HEADER.matcher(line).matches());
        List<Map<String, String>> rows = new ArrayList<>();
        if (header >= 0) {
            Function<String, List<String>> split = lines.get(header).matches(".*[,;].*")
                    ? line -> Splitter.on(',').splitToList(Descriptions.plainCells(line))
                    : Descriptions::words;
            List<String> names = split.apply(Ascii.toLowerCase(lines.get(header).replace("#", "")));
            Optional<String> stray = Optional.empty();
            int width = names.size();
            for (String line : lines.subList(header + 1, lines.size())) {
                List<String> cells = split.apply(line);
                Map<String, String> row = new HashMap<>();
                IntStream.range(0, Math.min(names.size(), cells.size()))
                        .forEach(i -> row.put(names.get(i), cells.get(i)));
                if (Ints.tryParse(row.getOrDefault("cpu", "")) == null) {
                    if (stray.isEmpty()
                            && cells.size() == width
                            && Stream.of("core", "socket")
                                    .allMatch(column ->
                                            row.getOrDefault(column, "").matches("\\d++"))) {
                        throw new Descriptions.BadLine(line, "names no CPU");
                    }
                    // Another command's output may follow the table, but the table does not go on after it.
                    stray = stray.or(() -> Optional.of(line));
                } else if (stray.isPresent()) {
                    if (cells.size() == width
                            && row.getOrDefault("core", "").matches("\\d++")
                            && rows.stream().noneMatch(earlier -> Objects.equals(earlier.get("cpu"), row.get("cpu")))) {
                        throw new Descriptions.BadLine(stray.get(), "names no CPU");
                    }
                } else if (!Stream.of("core", "node", "socket")
                                .allMatch(column -> row.getOrDefault(column, column.equals("core") ? "?" : "")
                                        .matches("\\d{0,9}|-"))
                        || (row.getOrDefault("core", "").isEmpty()
                                && row.getOrDefault("socket", "").matches("\\d++"))
                        || rows.size() == CpuSet.LIMIT) {
                    throw new Descriptions.BadLine(line, "is no row of numbers");
                } else {
                    width = cells.size();
                    rows.add(row);
                }
            }
        }
        return rows;
    }

    private static boolean rows(List<Map<String, String>> rows, HostFacts host) {
        Map<List<String>, CpuSet> cores = new LinkedHashMap<>();
        for (Map<String, String> row : rows) {
            if (Ints.tryParse(row.getOrDefault("core", "")) != null
                    && !row.getOrDefault("online", "").matches("(?i)no?|false|否")) {
                int cpu = Integer.parseInt(row.getOrDefault("cpu", ""));
                // Core ids repeat across Arm core types, but siblings also share their first cache.
                String cache = row.entrySet().stream()
                        .filter(cell -> cell.getKey().startsWith("l1d"))
                        .map(cell -> cell.getValue().replaceAll(":.*", ""))
                        .findFirst()
                        .orElse("");
                cores.merge(
                        List.of(row.getOrDefault("socket", ""), row.getOrDefault("core", ""), cache),
                        CpuSet.of(cpu),
                        CpuSet::or);
                Optional.ofNullable(Ints.tryParse(row.getOrDefault("node", "")))
                        .ifPresent(node -> host.node(node, CpuSet.of(cpu)));
                Optional.ofNullable(
                                Longs.tryParse(row.getOrDefault("maxmhz", "").replaceAll("[.,].*", "")))
                        .ifPresent(speed -> host.speeds.putIfAbsent(cpu, 1000 * speed));
            }
        }
        cores.values().forEach(host::core);
        if (!cores.isEmpty()
                && rows.stream().allMatch(row -> row.getOrDefault("node", "").isEmpty())) {
            host.commands.add(Descriptions.LSCPU_WITHOUT_NODES);
        }
        return !cores.isEmpty();
    }

    /** A terminal wraps long lists onto indented lines. */
    private static List<String> unwrapped(List<String> lines) {
        List<StringBuilder> joined = new ArrayList<>();
        for (String line : lines) {
            if (!joined.isEmpty() && line.matches("\\s++[\\d,-]++\\s*+")) {
                joined.get(joined.size() - 1).append(line.strip());
            } else {
                joined.add(new StringBuilder(line.stripTrailing()));
            }
        }
        return joined.stream().map(StringBuilder::toString).toList();
    }

    /** Labels are translated, so they are known by the words that survive translation. */
    private static boolean summary(List<String> lines, HostFacts host) {
        String list = "\\s*+:\\s*+([\\d,-]*+)$";
        boolean nodes = Descriptions.each(
                lines,
                "(?=[^:]*NUMA)(?=[^:]*CPU)[^:\\d]*+(\\d++)[^:\\d]*+" + list,
                node -> host.node(Integer.parseInt(node.group(1)), CpuSet.parse(node.group(2))));
        boolean online = Descriptions.each(
                lines,
                "(?=[^:]*CPU)(?=[^:]*(?:on-?line|在线|線上|オンライン|온라인|en ligne|en línea))[^:]*+" + list,
                cpus -> host.online = Optional.of(CpuSet.parse(cpus.group(1))));
        Descriptions.each(
                lines, "(?=[^:]*(?:thread|线程|執行緒|スレッド|hilo))[^:]*+:\\s*+1$", one -> host.singleThreaded |= online);
        return online || nodes;
    }
}
