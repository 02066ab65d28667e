package dev.rankscope.advisor;

import dev.rankscope.core.internal.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A thread of a training job, or of its driver.
 *
 * @param device the device that it serves, or -1
 * @param localRank its process's {@code LOCAL_RANK}, or -1
 * @param allowed the CPUs that it may run on; empty if unknown, as in {@code ps} output
 */
public record HostThread(int pid, int tid, String name, int device, int localRank, CpuSet allowed) {
    private static final Pattern QUEUE = Pattern.compile("dev(\\d{1,4})_sq(?:_task)?");

    /** Takes a queue thread's device from its name. */
    public HostThread {
        Matcher queue = QUEUE.matcher(name);
        device = queue.matches() ? Integer.parseInt(queue.group(1)) : device;
    }

    /** Returns its role. A main thread is known by its id, since new threads inherit its name. */
    public Role role() {
        if (QUEUE.matcher(name).matches()) {
            return Role.SQ_TASK;
        } else if (name.startsWith("pt_data_")) {
            return Role.DATA_LOADER;
        }
        return name.matches("dev\\d+_sq_send.*") ? Role.SYSTEM : tid == pid ? Role.MAIN : Role.RUNTIME;
    }

    /** Returns its id and name, with nothing that could end a line or a comment. */
    String label() {
        return tid + " (" + Text.line(name) + ")";
    }
}
