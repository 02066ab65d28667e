package dev.rankscope.advisor.read;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.graph.Traverser;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** The processes of a machine, and what each shows of being a trainer. */
final class ProcessTree {
    /** Each launcher's variable for the local rank. One that runs inside another inherits the outer one's, so those come last. */
    private static final ImmutableList<String> LOCAL_RANKS = ImmutableList.of(
            "LOCAL_RANK",
            "OMPI_COMM_WORLD_LOCAL_RANK",
            "MV2_COMM_WORLD_LOCAL_RANK",
            "MPI_LOCALRANKID",
            "PALS_LOCAL_RANKID",
            "FLUX_TASK_LOCAL_ID",
            "SLURM_LOCALID");

    private static final Pattern TRAINING_THREAD =
            Pattern.compile("(?i)(?:pt_autograd|pt_nccl|pt_gloo|gloo_|pt_data_pin|nccl |acl_thread|hccl).*");
    private static final Pattern DEVICE_THREAD = Pattern.compile("cuda(?:-EvtHandlr|\\p{XDigit}{8,})");
    private static final Pattern DEVICE_FILE = Pattern.compile("/dev/(?:nvidia\\d++|davinci\\d++|kfd)");
    private static final Pattern STARTER = Pattern.compile(
            "(?:ba|da|z|k|t?c)?sh|.*\\.(?:ba)?sh|env|time|timeout|nohup|tee|sudo|uv|nsys|sleep|pt_elastic|torchrun|srun|slurmstepd|slurm_script|mpirun|mpiexec.*|orted|prted|hydra_.*|deepspeed|accelerate|raylet|tini|starter.*|apptainer|singularity");

    /** How much a process shows, the least first. Threads are not inherited by a fork, but open files are. */
    enum Sign {
        NONE,
        DEVICE_FILE,
        DEVICE_THREAD,
        TRAINING_THREAD
    }

    final KernelFiles files;
    private final ListMultimap<Integer, Integer> children = ArrayListMultimap.create();
    private final Map<Integer, Map<String, String>> environments = new HashMap<>();
    private final Map<Integer, Sign> signs = new HashMap<>();

    ProcessTree(KernelFiles files) {
        this.files = files;
        for (int pid : files.numbered("proc", "")) {
            children.put(parent(pid), pid);
        }
    }

    int parent(int pid) {
        return requireNonNullElse(Ints.tryParse(files.field("proc/" + pid + "/status", "PPid")), -1);
    }

    /** A fork keeps its parent's command line, and a spawned process has its own. */
    String command(int pid) {
        return files.text("proc/" + pid + "/cmdline");
    }

    /** Returns the children by id, which is the order in which they were started. */
    List<Integer> children(int pid) {
        return children.get(pid);
    }

    /** Returns a process and its descendants, each parent before its children. */
    List<Integer> family(int pid) {
        return ImmutableList.copyOf(Traverser.<Integer>forGraph(children::get).depthFirstPreOrder(pid));
    }

    List<Integer> threads(int pid) {
        return files.numbered("proc/" + pid + "/task", "");
    }

    String name(int pid, int tid) {
        return files.text("proc/" + pid + "/task/" + tid + "/comm");
    }

    Map<String, String> environment(int pid) {
        return environments.computeIfAbsent(pid, unseen -> files.environment("proc/" + pid));
    }

    /** Returns the variable that gives a process its local rank, with its value. */
    Optional<Map.Entry<String, Integer>> localRank(int pid) {
        return LOCAL_RANKS.stream()
                .filter(name -> environment(pid).getOrDefault(name, "").matches("\\d{1,4}"))
                .map(name -> Map.entry(name, Integer.valueOf(environment(pid).getOrDefault(name, ""))))
                .findFirst();
    }

    /** Returns whether a process only starts others, as a shell or a launcher does. */
    boolean isStarter(int pid) {
        return sign(pid).compareTo(Sign.DEVICE_THREAD) < 0
                && (STARTER.matcher(name(pid, pid)).matches()
                        || files.link("proc/" + pid + "/exe").matches(".*/(?:ba|da|z|k)?sh"));
    }

    boolean isDataWorker(int pid) {
        return name(pid, pid).startsWith("pt_data_worker");
    }

    Sign sign(int pid) {
        return signs.computeIfAbsent(pid, unseen -> {
            List<String> names = isDataWorker(pid)
                    ? List.of()
                    : threads(pid).stream().map(tid -> name(pid, tid)).toList();
            return names.stream().anyMatch(TRAINING_THREAD.asMatchPredicate())
                    ? Sign.TRAINING_THREAD
                    : names.stream().anyMatch(DEVICE_THREAD.asMatchPredicate())
                            ? Sign.DEVICE_THREAD
                            : !names.isEmpty()
                                            && files.list("proc/" + pid + "/fd").stream()
                                                    .map(fd -> files.link("proc/" + pid + "/fd/" + fd))
                                                    .anyMatch(DEVICE_FILE.asMatchPredicate())
                                    ? Sign.DEVICE_FILE
                                    : Sign.NONE;
        });
    }

    /** Returns when a process started, in ticks since the boot. Ids are used again, but not with the same start. */
    OptionalLong start(int pid) {
        String stat = files.text("proc/" + pid + "/stat");
        // The start is the 22nd field, and the name before the third may hold blanks.
        return Descriptions.words(stat.substring(stat.lastIndexOf(')') + 1)).stream()
                .skip(19)
                .limit(1)
                .map(Longs::tryParse)
                .filter(Objects::nonNull)
                .mapToLong(ticks -> ticks)
                .findFirst();
    }
}
