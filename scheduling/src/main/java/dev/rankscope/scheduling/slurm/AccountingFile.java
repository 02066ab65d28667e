package dev.rankscope.scheduling.slurm;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.log.ColumnNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads the tables of {@code sacctmgr} and {@code sshare}: parsable, in fixed width, or saved again from a spreadsheet. */
final class AccountingFile {
    private static final int HEADER_WITHIN = 50;
    private static final Pattern DASHES = Pattern.compile("-++");

    private final List<String> lines;
    private final int header;
    private final Function<String, List<String>> split;
    final SlurmFiles.Kind kind;

    private AccountingFile(List<String> lines, int header, Function<String, List<String>> split, SlurmFiles.Kind kind) {
        this.lines = lines;
        this.header = header;
        this.split = split;
        this.kind = kind;
    }

    static Optional<AccountingFile> in(List<String> lines) {
        for (int i = 0; i < Math.min(HEADER_WITHIN, lines.size()); i++) {
            List<Function<String, List<String>>> splits = new ArrayList<>();
            if (i + 1 < lines.size() && lines.get(i + 1).matches(" *+-[- ]*+")) {
                List<MatchResult> columns =
                        DASHES.matcher(lines.get(i + 1)).results().toList();
                splits.add(line -> Lists.transform(
                        columns,
                        column -> line.substring(
                                Math.min(line.length(), column.start()), Math.min(line.length(), column.end()))));
            }
            for (char delimiter : lines.get(i).contains("=") ? new char[0] : new char[] {'|', '\t', ';', ','}) {
                splits.add(line -> cells(line, delimiter));
            }
            for (Function<String, List<String>> split : splits) {
                Optional<SlurmFiles.Kind> kind = kindOf(split.apply(lines.get(i)).stream()
                        .map(ColumnNames::normalised)
                        .toList());
                if (kind.isPresent()) {
                    return Optional.of(new AccountingFile(lines, i, split, kind.get()));
                }
            }
        }
        return Optional.empty();
    }

    private static List<String> cells(String line, char delimiter) {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .allowExtraCharsAfterClosingQuote(true)
                .ofCsvRecord(line)
                .stream()
                .findFirst()
                .map(CsvRecord::getFields)
                .orElse(List.of());
    }

    private static Optional<SlurmFiles.Kind> kindOf(List<String> headers) {
        if (headers.contains("jobid") || headers.contains("jobidraw") || headers.contains("submit")) {
            return Optional.empty();
        } else if (headers.containsAll(List.of("account", "user"))) {
            return Optional.of(headers.contains("rawshares") ? SlurmFiles.Kind.SHARES : SlurmFiles.Kind.ASSOCIATIONS);
        }
        return Optional.of(SlurmFiles.Kind.QOS)
                .filter(any -> headers.contains("name")
                        && headers.stream().anyMatch(name -> name.matches("priority|(?:grp|max)(?:tres|jobs).*")));
    }

    Settings read(Path file) {
        List<String> headers =
                split.apply(lines.get(header)).stream().map(String::strip).toList();
        int accountColumn = Lists.transform(headers, ColumnNames::normalised).indexOf("account");
        Map<String, Values> qos = new LinkedHashMap<>();
        Map<Settings.Association, Values> associations = new LinkedHashMap<>();
        Map<String, String> parents = new LinkedHashMap<>();
        NavigableMap<Integer, String> byIndent = new TreeMap<>();
        Set<String> clusters = new TreeSet<>();
        for (int i = header + 1; i < lines.size(); i++) {
            List<String> cells = split.apply(lines.get(i));
            if (String.join("", cells).matches("[-\\s]*+")
                    || cells.stream().map(String::strip).toList().equals(headers)) {
                continue;
            }
            Values row = row(headers, cells, file.getFileName() + " line " + (i + 1));
            String account = row.lowerCase("account");
            row.get("cluster").ifPresent(cluster -> clusters.add(cluster.text()));
            if (kind == SlurmFiles.Kind.QOS) {
                qos.put(row.lowerCase("name"), row);
            } else if (!account.isEmpty()) {
                // A limit of one partition must not hold on the others.
                associations.merge(
                        new Settings.Association(account, row.lowerCase("user")),
                        row.text("partition").isEmpty()
                                ? row
                                : row.only(value -> !value.key().matches("(?i)(?:grp|max).*")),
                        (earlier, later) -> later.text("partition").isEmpty()
                                ? earlier.and(later.only(value -> !value.text().isEmpty()))
                                : later.and(earlier.only(value -> !value.text().isEmpty())));
                if (row.text("user").isEmpty()) {
                    // sshare shows the tree by indenting; sacctmgr has a column for it on request.
                    int indent = kind == SlurmFiles.Kind.SHARES
                            ? CharMatcher.isNot(' ').indexIn(cells.get(accountColumn))
                            : 0;
                    byIndent.tailMap(indent).clear();
                    row.get("parentname", "parname")
                            .map(parent -> Ascii.toLowerCase(parent.text()))
                            .or(() -> Optional.ofNullable(byIndent.lastEntry()).map(Map.Entry::getValue))
                            .ifPresent(parent -> parents.put(account, parent));
                    byIndent.put(indent, account);
                }
            }
        }
        if (clusters.size() > 1) {
            throw new InputException(file + " has the associations of several clusters: " + Text.some(clusters)
                    + ". Export it again with cluster=NAME.");
        }
        return Settings.ofAccounting(qos, associations, parents, List.of(file));
    }

    /** Of sshare only the shares are taken, since its other columns are usage under the names of limits. */
    private Values row(List<String> headers, List<String> cells, String where) {
        if (cells.size() > headers.size()
                && !String.join("", cells.subList(headers.size(), cells.size())).isBlank()) {
            throw new InputException(where + " has more cells than the header. Export it again with -P.");
        }
        List<Values.Value> values = new ArrayList<>();
        for (int i = 0; i < Math.min(headers.size(), cells.size()); i++) {
            String key = ColumnNames.normalised(headers.get(i));
            boolean share = key.equals(kind == SlurmFiles.Kind.SHARES ? "rawshares" : "fairshare");
            if (cells.get(i).strip().endsWith("+") && key.matches("name|account|user")) {
                throw new InputException(
                        where + " has the name " + cells.get(i).strip() + " cut short. Export it again with -P.");
            } else if (share || kind != SlurmFiles.Kind.SHARES || key.matches("account|user")) {
                values.add(new Values.Value(
                        share
                                ? "Share"
                                : headers.get(i).replace("PerUser", "PU").replace("PerAccount", "PA"),
                        cells.get(i).strip(),
                        where));
            }
        }
        return Values.of(values);
    }
}
