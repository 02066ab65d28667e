package dev.rankscope.formats.ascend;

import dev.rankscope.formats.sqlite.Database;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** One of several devices in a database, each of which is a rank; {@code rank} is -1 where none is stated. */
record AscendDevice(int id, int rank) {
    /** Each is a pass over the file, and the largest machines have 16. */
    private static final int MOST = 256;

    /** Returns the devices that have work, if they are several ranks. A process that is one rank may touch other devices too. */
    static List<AscendDevice> several(Database database, boolean rankKnown) throws SQLException {
        Map<Integer, Integer> ranks = new TreeMap<>();
        database.eachOf(
                "RANK_DEVICE_MAP",
                "SELECT deviceId, ifnull(rankId, -1) FROM RANK_DEVICE_MAP WHERE deviceId >= 0",
                row -> ranks.put(row.integer(0), row.integer(1)));
        long stated =
                ranks.values().stream().filter(rank -> rank >= 0).distinct().count();
        if (stated < 2 && (rankKnown || stated == 1 || ranks.size() == 1)) {
            return List.of();
        }
        Set<Integer> working = new TreeSet<>();
        for (String table : List.of("COMMUNICATION_OP", "TASK")) {
            if (database.columns(table).containsKey("deviceId")) {
                database.each(
                        "SELECT DISTINCT deviceId FROM " + table + " WHERE deviceId >= 0 LIMIT " + MOST,
                        row -> working.add(row.integer(0)));
            }
        }
        return working.size() < 2 && stated < 2
                ? List.of()
                : working.stream()
                        .map(id -> new AscendDevice(id, ranks.getOrDefault(id, -1)))
                        .toList();
    }

    String label() {
        return " (device " + id + ")";
    }

    /** Returns a condition that keeps this device's rows of a table that a query calls {@code o}. Older calls name no device, but their tasks do. */
    String owns(Map<String, Boolean> columns) {
        return columns.containsKey("deviceId")
                ? "o.deviceId = " + id
                : "o.connectionId IN (SELECT connectionId FROM TASK WHERE deviceId = " + id + ")";
    }
}
