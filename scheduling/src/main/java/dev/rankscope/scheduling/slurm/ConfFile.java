package dev.rankscope.scheduling.slurm;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads {@code slurm.conf} with what it includes, and the output of {@code scontrol show config}, {@code node} and {@code partition}. */
final class ConfFile {
    private static final Pattern WORD = Pattern.compile(
            "(?<![^\\s])([A-Za-z][\\w\\[\\]]*+)\\s*+=(?:\\s++(?![^\\s=]++=))?(?:\"([^\"]*+)\"|(\\S*+))");
    private static final Pattern SHOWN_SETTING = Pattern.compile("([A-Za-z][\\w\\[\\]]*+)\\s++=(?:\\s++(.*+))?");
    private static final Pattern INCLUDE = Pattern.compile("(?i)\\s*include\\s+\"?([^\"]+?)\"?\\s*");
    private static final Pattern COMMENT = Pattern.compile("(?<!\\\\)#.*");
    private static final int MOST_FILES = 1_000;

    private final List<Values.Value> general = new ArrayList<>();
    private final Map<String, Values> nodes = new LinkedHashMap<>();
    private final Map<String, Values> partitions = new LinkedHashMap<>();
    private final Map<String, String> nodeSets = new HashMap<>();
    private final List<Path> files = new ArrayList<>();
    private Values nodeDefaults = Values.NONE;
    private Values partitionDefaults = Values.NONE;

    private ConfFile() {}

    static Settings read(Path file, List<String> lines, SlurmFiles.Kind kind) {
        ConfFile conf = new ConfFile();
        if (kind == SlurmFiles.Kind.CONF) {
            conf.conf(file, lines);
        } else {
            conf.shown(file, lines);
        }
        Values general = Values.of(conf.general);
        return Settings.ofConfiguration(
                general,
                conf.nodes,
                conf.partitions,
                new Settings.Defaults(conf.nodeDefaults, conf.partitionDefaults),
                kind == SlurmFiles.Kind.CONF
                        && general.get("slurmctldhost", "controlmachine", "clustername")
                                .isPresent(),
                conf.files);
    }

    private static String where(Path file, int index) {
        return file.getFileName() + " line " + (index + 1);
    }

    private void conf(Path file, List<String> lines) {
        files.add(file);
        for (int i = 0; i < lines.size(); i++) {
            String where = where(file, i);
            StringBuilder joined = new StringBuilder(
                    COMMENT.matcher(lines.get(i)).replaceFirst("").stripTrailing());
            while (!joined.isEmpty() && joined.charAt(joined.length() - 1) == '\\' && i + 1 < lines.size()) {
                joined.setLength(joined.length() - 1);
                joined.append(COMMENT.matcher(lines.get(++i)).replaceFirst("").stripTrailing());
            }
            Matcher include = INCLUDE.matcher(joined);
            if (include.matches()) {
                include(file, include.group(1), where);
            } else if (!joined.toString().isBlank()) {
                String rest = WORD.matcher(joined).replaceAll("").strip();
                if (!rest.isEmpty()) {
                    throw new InputException(where + ": '" + Ascii.truncate(rest, 60, "...")
                            + "' is no Key=Value, which Slurm would refuse too. Mend it.");
                }
                record(words(joined, where));
            }
        }
    }

    /** An export is a copy, so a file of the same name beside it comes before the path that it had on the cluster. */
    private void include(Path from, String name, String where) {
        String plain = Text.line(name);
        Path beside = from.resolveSibling(plain.substring(plain.lastIndexOf('/') + 1));
        Path named = from.resolveSibling(plain);
        Path file =
                (plain.startsWith("/") && Files.isRegularFile(beside)) || !Files.isRegularFile(named) ? beside : named;
        if (!Files.isRegularFile(file) || files.size() >= MOST_FILES) {
            throw new InputException(where + " includes " + name
                    + (Files.isRegularFile(file)
                            ? ", which includes itself. Mend it."
                            : ", which is missing. Copy it beside " + from.getFileName() + "."));
        }
        conf(file, SlurmFiles.lines(file));
    }

    /** A node's or a partition's block runs until the next one begins. */
    private void shown(Path file, List<String> lines) {
        files.add(file);
        List<Values.Value> block = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            Matcher setting = SHOWN_SETTING.matcher(line);
            if (setting.matches()) {
                general.add(new Values.Value(setting.group(1), Strings.nullToEmpty(setting.group(2)), where(file, i)));
            } else if (line.startsWith("NodeName=") || line.startsWith("PartitionName=")) {
                record(block);
                block = new ArrayList<>(words(line, where(file, i)));
            } else if (!block.isEmpty()) {
                block.addAll(words(line, where(file, i)));
            }
        }
        record(block);
    }

    private static List<Values.Value> words(CharSequence line, String where) {
        return WORD.matcher(line)
                .results()
                .map(word -> new Values.Value(word.group(1), requireNonNullElse(word.group(2), word.group(3)), where))
                .toList();
    }

    private void record(List<Values.Value> words) {
        if (words.isEmpty()) {
            return;
        }
        Values.Value first = words.get(0);
        Values values = Values.of(words);
        boolean defaults = first.text().equalsIgnoreCase("DEFAULT");
        switch (Ascii.toLowerCase(first.key())) {
            case "nodename" -> {
                Values whole = nodeDefaults.and(values);
                nodeDefaults = defaults ? whole : nodeDefaults;
                for (String name : defaults ? List.<String>of() : first.as(HostList::expand)) {
                    nodes.put(name, whole);
                }
                if (nodes.size() > HostList.MOST_NODES) {
                    throw new InputException(first.where() + " is past the limit of a million nodes. Check the file.");
                }
            }
            case "partitionname" -> {
                Values whole = partitionDefaults.and(values).and(withoutSets(values));
                if (defaults) {
                    partitionDefaults = whole;
                } else {
                    partitions.put(first.text(), whole);
                }
            }
            case "nodeset" ->
                nodeSets.put(
                        first.text(),
                        Stream.concat(
                                        Stream.of(values.text("nodes")),
                                        nodes.entrySet().stream()
                                                .filter(node -> Splitter.on(',')
                                                        .omitEmptyStrings()
                                                        .splitToList(
                                                                node.getValue().text("features", "feature"))
                                                        .contains(values.text("feature")))
                                                .map(Map.Entry::getKey))
                                .collect(Collectors.joining(",")));
            default -> general.addAll(words);
        }
    }

    private Values withoutSets(Values partition) {
        return Values.of(partition.get("nodes").stream()
                .map(list -> new Values.Value(
                        list.key(),
                        Splitter.on(',')
                                .splitToStream(list.text())
                                .map(name -> nodeSets.getOrDefault(name, name))
                                .collect(Collectors.joining(",")),
                        list.where()))
                .toList());
    }
}
