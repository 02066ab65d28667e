package dev.rankscope.scheduling.slurm;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Adds up what kept one job from starting, moment by moment. One instance serves one replay. */
public final class WaitWatch {
    static final String PRIORITY = "priority: others came first or had reserved its nodes";
    static final String FRAGMENTATION = "fragmentation: enough was free, but on too many nodes";
    static final String FULL = "resources: its partition had too little free";

    final int job;
    private final Map<String, Long> seconds = new LinkedHashMap<>();
    private String reason = "";
    private long since;

    public WaitWatch(int job) {
        this.job = job;
    }

    /** Notes the reason from now on, which is empty while the job is not waiting. */
    void note(long now, String next) {
        if (!reason.isEmpty() && now > since) {
            seconds.merge(reason, now - since, Long::sum);
        }
        reason = next;
        since = now;
    }

    /** Returns the seconds by reason, the most first. */
    public List<Map.Entry<String, Long>> reasons() {
        return ImmutableList.sortedCopyOf(
                Map.Entry.<String, Long>comparingByValue().reversed(),
                ImmutableMap.copyOf(seconds).entrySet());
    }
}
