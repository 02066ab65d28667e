package dev.rankscope.advisor.export;

import com.google.common.collect.ImmutableList;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.HostThread;
import dev.rankscope.advisor.Plan;
import dev.rankscope.advisor.Role;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes the commands that move running threads. Thread names appear in comments only. */
public final class ThreadScript {
    /** A thread inherits its creator's mask, so the main thread is pinned last. */
    public static final ImmutableList<Role> PINNING_ORDER =
            ImmutableList.of(Role.SQ_TASK, Role.RUNTIME, Role.DATA_LOADER, Role.MAIN);

    private static final String FUNCTIONS = """
            #!/bin/sh
            # Moves each thread of a running job to its CPUs; sq_task needs root on the host.
            # With the argument undo, it gives back the CPUs that the threads had when they were audited.
            mode=${1:-bind}
            case $mode in bind | undo) ;; *) echo "usage: sh $0 [undo]" >&2; exit 2 ;; esac
            failed=0

            # same PID START: whether this is still the process that was audited. A dash is an unknown start.
            same() {
              [ -d "/proc/$1" ] || return 1
              [ "$2" = - ] && return 0
              read -r stat <"/proc/$1/stat" || return 1
              start=$2
              set -- ${stat##*) }
              [ "${20}" = "$start" ]
            }

            need() {
              same "$1" "$2" || { echo "Process $1 is no longer that of the audited job, so nothing was changed." >&2; exit 1; }
            }

            # reset PID START OLD_CPUS. Threads that began after the binding inherited it, so undo covers them too.
            reset() {
              [ "$mode" = undo ] && [ "$2" != - ] && same "$1" "$2" && taskset -acp "$3" "$1" >/dev/null 2>&1
            }
            # move PID START TID CPUS OLD_CPUS. A thread that has ended is passed over.
            move() {
              same "$1" "$2" && [ -d "/proc/$1/task/$3" ] || return 0
              if [ "$mode" = undo ]; then cpus=$5; else cpus=$4; fi
              [ "$cpus" = - ] || taskset -cp "$cpus" "$3" >/dev/null || [ ! -d "/proc/$1/task/$3" ] || failed=1
            }

            """;

    private static final String RUN = """
            # A later audit rewrites this file with the new CPUs as the old ones, so a copy keeps the first.
            if [ -f "$0" ] && [ -z "$2" ]; then
              if [ "$mode" = bind ]; then
                (set -C; cat "$0" >"$first") 2>/dev/null
              elif [ -O "$first" ]; then
                sh "$first" undo itself && rm "$first"
                exit
              fi
            fi
            threads
            # Half a binding can be worse than none.
            if [ $failed = 1 ] && [ "$mode" = bind ]; then
              echo "Some threads could not be moved, so the others are moved back." >&2
              mode=undo
              threads
            fi
            exit $failed
            """;

    private ThreadScript() {}

    /** {@code starts} has the start of each process that was read from {@code /proc}. */
    public static String of(Plan plan, Map<Integer, OptionalLong> starts) {
        List<HostThread> threads = inOrder(plan.host().threads());
        if (plan.host().threads().isEmpty()) {
            return "#!/bin/sh\n# Set each variable to the thread ids of that rank and role. Audit a process id for a script that knows them.\nstatus=0\n"
                    + PINNING_ORDER.stream()
                            .flatMap(role -> commands(plan, role, " || status=1").stream())
                            .collect(Collectors.joining("\n", "", "\nexit $status\n"));
        }
        Function<HostThread, String> process = thread -> thread.pid() + " "
                + starts.getOrDefault(thread.pid(), OptionalLong.empty()).stream()
                        .mapToObj(Long::toString)
                        .findFirst()
                        .orElse("-");
        List<HostThread> mains =
                threads.stream().filter(thread -> thread.role() == Role.MAIN).toList();
        return FUNCTIONS + "first=\"$0.undo-"
                + mains.stream()
                        .limit(1)
                        .map(main -> process.apply(main).replace(' ', '-'))
                        .collect(Collectors.joining())
                + "\"\nthreads() {\n  :\n"
                + mains.stream()
                        .filter(main -> !main.allowed().isEmpty())
                        .map(main -> "  reset " + process.apply(main) + " " + main.allowed() + "\n")
                        .collect(Collectors.joining())
                + threads.stream()
                        .map(thread -> plan.cpusOf(thread)
                                .map(cpus -> "  move " + process.apply(thread) + " " + thread.tid() + " " + cpus + " "
                                        + (thread.allowed().isEmpty() ? "-" : thread.allowed()) + "  # "
                                        + thread.label())
                                .orElse("  " + leftAlone(thread)))
                        .collect(Collectors.joining("\n", "", "\n}\n\n"))
                + mains.stream()
                        .map(main -> "need " + process.apply(main) + "\n")
                        .collect(Collectors.joining())
                + RUN;
    }

    public static List<HostThread> inOrder(List<HostThread> threads) {
        return PINNING_ORDER.stream()
                .flatMap(role -> threads.stream().filter(thread -> thread.role() == role))
                .toList();
    }

    /** Returns a command for each thread of a role, or with a placeholder for each rank where no threads are known. */
    public static List<String> commands(Plan plan, Role role, String tail) {
        if (plan.host().threads().isEmpty()) {
            return plan.ranks().stream()
                    .filter(rank -> role != Role.SQ_TASK || rank.cpus().containsKey(role))
                    .map(rank -> "for tid in ${RANK" + rank.rank() + "_" + role.name() + "_TIDS?}; do taskset -cp "
                            + rank.cpus(role) + " \"$tid\"" + tail + "; done")
                    .toList();
        }
        return plan.host().threads().stream()
                .filter(thread -> thread.role() == role)
                .map(thread -> plan.cpusOf(thread)
                        .map(cpus -> taskset(cpus, thread) + tail + "  # " + thread.label())
                        .orElse(leftAlone(thread)))
                .toList();
    }

    private static String leftAlone(HostThread thread) {
        return "# Left alone, since its rank is not known: " + thread.label();
    }

    public static String taskset(CpuSet cpus, HostThread thread) {
        return "taskset -cp " + cpus + " " + thread.tid();
    }
}
