package dev.rankscope.advisor;

import dev.rankscope.core.internal.Text;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A thread of a training job, or of its driver.
 *
 * @param device the device that it serves
 * @param localRank its process's {@code LOCAL_RANK}
 * @param allowed the CPUs that it may run on; empty if unknown, as in {@code ps} output
 */
public record HostThread(int pid, int tid, String name, OptionalInt device, OptionalInt localRank, CpuSet allowed) {
    private static final Pattern QUEUE = Pattern.compile("dev(\\d{1,4})_sq(?:_task)?");

    /** Takes a queue thread's device from its name. */
    public HostThread {
        Matcher queue = QUEUE.matcher(name);
        device = queue.matches() ? OptionalInt.of(Integer.parseInt(queue.group(1))) : device;
    }

    /** Takes numbers as tools print them, where a negative device or local rank is unknown. */
    public HostThread(int pid, int tid, String name, int device, int localRank, CpuSet allowed) {
        this(pid, tid, name, known(device), known(localRank), allowed);
    }

    private static OptionalInt known(int number) {
        return number < 0 ? OptionalInt.empty() : OptionalInt.of(number);
    }

    /** Returns its role. A main thread is known by its id, since new threads inherit its name. */
    public Role role() {
        boolean driver = name.startsWith("dev");
        if (driver && QUEUE.matcher(name).matches()) {
            return Role.SQ_TASK;
        } else if (name.startsWith("pt_data_")) {
            return Role.DATA_LOADER;
        }
        return driver && name.matches("dev\\d+_sq_send.*") ? Role.SYSTEM : tid == pid ? Role.MAIN : Role.RUNTIME;
    }

    /** Returns its id and name, with nothing that could end a line or a comment. */
    public String label() {
        return tid + " (" + Text.line(name) + ")";
    }
}
