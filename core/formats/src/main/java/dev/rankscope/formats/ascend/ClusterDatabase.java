package dev.rankscope.formats.ascend;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Ints;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.DeviceUse;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Reading;
import dev.rankscope.formats.json.Decimals;
import dev.rankscope.formats.sqlite.Database;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Reads msprof-analyze's {@code cluster_analysis.db}, in the schemas before and since October 2025. */
public final class ClusterDatabase {
    private final Path file;
    private final Database database;
    private final Map<Integer, Rank> ranks = new TreeMap<>();
    private final Map<String, List<Integer>> groups = new HashMap<>();

    private record Rank(RankRecorder recorder, AscendSummaries summaries, Set<String> groups) {}

    private ClusterDatabase(Path file, Database database) {
        this.file = file;
        this.database = database;
    }

    public static boolean isOne(Database database) {
        return table(database, "Time").isPresent() || database.has("ClusterStepTraceTime");
    }

    private static Optional<String> table(Database database, String part) {
        return database.anyOf("ClusterCommunication" + part, "ClusterCommAnalyzer" + part);
    }

    public static List<RankData> read(Path file, Database database, Needs needs, Reading reading) throws SQLException {
        ClusterDatabase reader = new ClusterDatabase(file, database);
        reader.calls(needs, reading);
        reader.groups();
        reader.links();
        reader.splits();
        reader.hosts();
        List<Rank> all = List.copyOf(reader.ranks.values());
        all.stream()
                .findFirst()
                .ifPresent(first -> first.recorder.warn("lists only the ranks that were profiled, and no kernels."));
        return reading.map(all.size(), i -> {
            all.get(i).summaries.finish(file);
            return all.get(i).recorder.build();
        });
    }

    private void calls(Needs needs, Reading reading) throws SQLException {
        String table = table(database, "Time")
                .orElseThrow(
                        () -> new InputException(
                                file
                                        + " lists no communication call. Run msprof-analyze in the mode communication_time or all, or open the ranks' own files."));
        Map<Integer, Boolean> wanted = new HashMap<>();
        database.each(
                "SELECT rank_id, step, hccl_op_name, group_name, start_timestamp, elapsed_time, transit_time FROM "
                        + table + " WHERE hccl_op_name NOT LIKE 'Total%' AND rank_id >= 0",
                row -> {
                    if (wanted.computeIfAbsent(row.integer(0), number -> reading.wants(label(number)))) {
                        Rank rank = ranks.computeIfAbsent(row.integer(0), number -> start(number, needs));
                        String name = row.text(2);
                        String group = row.text(3);
                        rank.summaries.call(row.text(1), name, group, row.text(4), row.text(5));
                        rank.summaries.transit(name, group, row.text(6));
                        rank.groups.add(group);
                    }
                });
    }

    private static String label(int rank) {
        return " (rank " + rank + ")";
    }

    private Rank start(int number, Needs needs) {
        RankRecorder recorder =
                new RankRecorder(file + label(number), needs).rank(number).merged();
        return new Rank(recorder, new AscendSummaries(recorder, new AscendMetadata(recorder, -1)), new HashSet<>());
    }

    /** The oldest files name no group in their table of groups, but list the members beside each call. */
    private void groups() throws SQLException {
        for (String table : List.of("CommunicationGroupMapping", "CommunicationGroup", "ClusterCommAnalyzerTime")) {
            Set<String> columns = database.columns(table).keySet();
            if (groups.isEmpty() && columns.containsAll(List.of("group_name", "rank_set"))) {
                database.each(
                        "SELECT DISTINCT group_name, rank_set, " + (columns.contains("pg_name") ? "pg_name" : "''")
                                + " FROM " + table,
                        row -> declare(row.text(0), row.text(1), row.text(2)));
            }
        }
    }

    private void declare(String group, String rankSet, String role) {
        List<Integer> members = Splitter.on(CharMatcher.inRange('0', '9').negate())
                .splitToStream(rankSet)
                .map(Ints::tryParse)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .toList();
        if (!members.isEmpty() && groups.putIfAbsent(group, members) == null) {
            members.stream()
                    .map(ranks::get)
                    .filter(rank -> rank != null && rank.groups.contains(group))
                    .forEach(rank -> requireNonNull(rank).recorder.group(group, role, members));
        }
    }

    /** The ends are global ranks here, where a rank's own files count within the group. */
    private void links() throws SQLException {
        String table = table(database, "Matrix").orElse("");
        database.eachOf(
                table,
                "SELECT group_name, src_rank, dst_rank, transport_type, sum(transit_size), sum(transit_time) FROM "
                        + table + " WHERE hccl_op_name LIKE '%total' GROUP BY 1, 2, 3, 4",
                row -> {
                    List<Integer> members = groups.getOrDefault(row.text(0), List.of());
                    int from = Collections.binarySearch(members, row.integer(1));
                    int to = Collections.binarySearch(members, row.integer(2));
                    Rank sender = ranks.get(row.integer(1));
                    if (sender != null && from >= 0 && to >= 0) {
                        sender.summaries.link(
                                "total", row.text(0), from + "-" + to, row.text(3), row.text(4), row.text(5));
                    }
                });
    }

    private void splits() throws SQLException {
        database.eachOf(
                "ClusterStepTraceTime",
                "SELECT \"index\", replace(step, 'step', ''), computing, overlapped, communication_not_overlapped, free FROM ClusterStepTraceTime WHERE type = 'rank'",
                row -> {
                    Rank rank = ranks.get(row.integer(0));
                    if (rank != null) {
                        Duration computing = micros(row.text(2));
                        Duration overlapped = Comparators.min(computing, micros(row.text(3)));
                        rank.recorder.split(
                                row.integer(1),
                                ImmutableMap.of(
                                        DeviceUse.State.COMPUTE,
                                        computing.minus(overlapped),
                                        DeviceUse.State.OVERLAPPED,
                                        overlapped,
                                        DeviceUse.State.EXPOSED,
                                        micros(row.text(4)),
                                        DeviceUse.State.UNKNOWN,
                                        micros(row.text(5))));
                    }
                });
    }

    private static Duration micros(String decimal) {
        return Duration.ofNanos(Math.max(0, Decimals.scaled(decimal, 3)));
    }

    private void hosts() throws SQLException {
        Map<String, String> names = new HashMap<>();
        database.eachOf(
                "HostInfo", "SELECT hostUid, hostName FROM HostInfo", row -> names.put(row.text(0), row.text(1)));
        database.eachOf("RankDeviceMap", "SELECT rankId, ifnull(deviceId, -1), hostUid FROM RankDeviceMap", row -> {
            Rank rank = ranks.get(row.integer(0));
            if (rank != null) {
                rank.recorder.device(row.integer(1)).host(row.text(2), names.getOrDefault(row.text(2), ""));
            }
        });
    }
}
