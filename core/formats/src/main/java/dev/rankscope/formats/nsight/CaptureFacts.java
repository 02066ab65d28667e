package dev.rankscope.formats.nsight;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.formats.chrome.RankInName;
import dev.rankscope.formats.sqlite.Database;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the clock, the host and the rank of each process. The export holds the job's command line and environment, with
 * any secrets in them, so the queries here return nothing of those but numbers.
 */
final class CaptureFacts {
    /** Each launcher's variable for the rank, with that for the job's size. A launcher inside a Slurm job inherits Slurm's. */
    private static final ImmutableMap<String, String> VARIABLES = ImmutableMap.of(
            "RANK",
            "WORLD_SIZE",
            "OMPI_COMM_WORLD_RANK",
            "OMPI_COMM_WORLD_SIZE",
            "PMI_RANK",
            "PMI_SIZE",
            "SLURM_PROCID",
            "SLURM_NTASKS",
            "PMIX_RANK",
            "PMIX_SIZE");

    private static final String CAPTURE = "META_DATA_CAPTURE";

    private CaptureFacts() {}

    static void describe(Path file, Database database, List<NsightProcess> processes) throws SQLException {
        String options = database.anyOf("META_DATA_EXPORT", "EXPORT_META_DATA").orElse("");
        boolean absolute = database.first(
                        options,
                        "SELECT 1 FROM " + options + " WHERE name = 'EXPORT_PARAM_TIME_NORMALIZE' AND value = 'true'")
                .isPresent();
        long origin = absolute
                ? 0
                : database.first(
                                "TARGET_INFO_SESSION_START_TIME",
                                "SELECT utcEpochNs FROM TARGET_INFO_SESSION_START_TIME")
                        .map(Longs::tryParse)
                        .orElse(0L);
        String host = database.first(
                        "TARGET_INFO_SYSTEM_ENV", "SELECT value FROM TARGET_INFO_SYSTEM_ENV WHERE name = 'Hostname'")
                .orElse("");
        boolean models = database.columns("TARGET_INFO_GPU").keySet().containsAll(List.of("id", "name"));
        boolean alone = processes.size() == 1 && !startsRanks(database);
        int machine = -1;
        for (String name : Iterables.concat(List.of("NODE_RANK", "GROUP_RANK"), VARIABLES.keySet())) {
            machine = machine < 0 ? variable(database, name) : machine;
        }
        for (NsightProcess process : processes) {
            process.machine = machine;
            process.recorder.timeOrigin(origin).host(host, host);
            if (models) {
                database.first("TARGET_INFO_GPU", "SELECT name FROM TARGET_INFO_GPU WHERE id = " + process.device())
                        .ifPresent(process.recorder::deviceModel);
            }
            if (!(alone && fromVariables(database, process.recorder))
                    && !fromThreadName(database, process)
                    && alone
                    && RankInName.of(file) >= 0) {
                process.recorder
                        .rank(RankInName.of(file))
                        .warn("states no rank; rank " + RankInName.of(file) + " is taken from its name.");
            }
        }
    }

    /** The variables are those of the command that nsys ran. If that starts the ranks, they count machines. */
    private static boolean startsRanks(Database database) throws SQLException {
        return database.first(
                                CAPTURE,
                                "SELECT 1 FROM " + CAPTURE
                                        + " WHERE (name = 'PROCESS_0:COMMAND' OR name GLOB 'PROCESS_0:ARGUMENT*')"
                                        + " AND (value GLOB '*torchrun' OR value GLOB 'torch.distributed.*' OR value = 'deepspeed' OR value GLOB '*/deepspeed' OR value GLOB '*accelerate')")
                        .isPresent()
                || database.first(
                                "PROCESSES",
                                "SELECT 1 FROM PROCESSES WHERE name = 'pt_elastic' OR name GLOB '*torchrun'")
                        .isPresent();
    }

    private static boolean fromVariables(Database database, RankRecorder recorder) throws SQLException {
        for (Map.Entry<String, String> pair : VARIABLES.entrySet()) {
            int rank = variable(database, pair.getKey());
            if (rank >= 0) {
                recorder.rank(rank).worldSize(variable(database, pair.getValue()));
                return true;
            }
        }
        return false;
    }

    /** Returns a variable that is a number, or -1. Rows read {@code NAME="5"}. */
    private static int variable(Database database, String name) throws SQLException {
        String value = "trim(substr(value, " + (name.length() + 2) + "), '\"')";
        return database.first(
                        CAPTURE,
                        "SELECT " + value + " FROM " + CAPTURE
                                + " WHERE name = 'PROCESS_0:ENVIRONMENT_VARIABLE' AND value GLOB '" + name + "=*' AND "
                                + value + " NOT GLOB '*[^0-9]*'")
                .map(Ints::tryParse)
                .orElse(-1);
    }

    private static boolean fromThreadName(Database database, NsightProcess process) throws SQLException {
        Optional<Integer> rank = database.first(
                        "ThreadNames",
                        "SELECT substr(value, 10) FROM ThreadNames JOIN StringIds ON id = nameId WHERE globalTid >> "
                                + NsightExport.THREAD_BITS + " = " + process.id + " AND value GLOB 'MPI Rank [0-9]*'")
                .map(Ints::tryParse);
        rank.ifPresent(process.recorder::rank);
        return rank.isPresent();
    }
}
