package dev.rankscope.scheduling.slurm;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.log.Tres;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The limits of QOS and associations on what runs at once, as counters that some jobs share. Not changed once all jobs are in. */
final class Limits {
    /** The resources that limits are modelled for. */
    static final ImmutableList<String> RESOURCES = ImmutableList.of("cpu", "gres/gpu", "mem", "node", "billing");

    /** The position of the number of jobs, behind those of the resources. */
    static final int JOBS = RESOURCES.size();

    /** One limit on one resource; {@code scope} tells its users or accounts apart. */
    record Counter(String label, String scope, int resource, long most) {}

    final Ids<Counter> counters = new Ids<>();
    private final SlurmConfig config;
    private final AccountTree tree;
    private final Map<List<Object>, int[]> known = new HashMap<>();

    Limits(SlurmConfig config, AccountTree tree) {
        this.config = config;
        this.tree = tree;
    }

    /** Returns the counters of a job. Where a limit is set twice, the partition's QOS wins, then the job's, then the association. */
    int[] of(Job job, SlurmConfig.Partition partition, int association) {
        return known.computeIfAbsent(List.of(job.qos(), partition.name(), association), unseen -> {
            Map<List<Object>, Counter> set = new LinkedHashMap<>();
            Settings.Association who = tree.association(association);
            for (String name : List.of(partition.values().text("qos"), job.qos().orElse("normal"))) {
                Values qos = config.qos(name);
                String whose = " of QOS " + Ascii.toLowerCase(name);
                add(set, "group", qos, "Grp%s", whose, "");
                add(set, "user", qos, "Max%sPU", whose, who.user());
                add(set, "account", qos, "Max%sPA", whose, who.account());
            }
            Set<List<Object>> overridden = Set.copyOf(set.keySet());
            List<Counter> all = new ArrayList<>(set.values());
            boolean jobsLimited = overridden.contains(List.of("user", JOBS));
            for (int id = association; id >= 0; id = tree.parent(id)) {
                Settings.Association level = tree.association(id);
                Map<List<Object>, Counter> own = new LinkedHashMap<>();
                add(
                        own,
                        "group",
                        tree.values(id),
                        "Grp%s",
                        level.user().isEmpty() ? " of account " + level.account() : " of user " + level.user(),
                        level.account());
                all.addAll(
                        Maps.filterKeys(own, key -> !overridden.contains(key)).values());
                long most = tree.values(id).number(-1, "maxjobs");
                if (most >= 0 && !jobsLimited) {
                    all.add(new Counter("MaxJobs of user " + who.user(), who.account(), JOBS, most));
                    jobsLimited = true;
                }
            }
            return config.enforcesLimits()
                    ? all.stream().mapToInt(counters::of).distinct().toArray()
                    : new int[0];
        });
    }

    private static void add(
            Map<List<Object>, Counter> set, String sort, Values values, String key, String whose, String scope) {
        for (int resource = 0; resource <= JOBS; resource++) {
            String name = key.replace("%s", resource == JOBS ? "Jobs" : "TRES");
            long most = resource == JOBS
                    ? values.number(-1, Ascii.toLowerCase(name))
                    : amount(values, Ascii.toLowerCase(name), resource);
            if (most >= 0) {
                set.putIfAbsent(List.of(sort, resource), new Counter(name + whose, scope, resource, most));
            }
        }
    }

    /** Returns a limit on one resource, or -1. A limit on one model of GPU is none on all. */
    static long amount(Values values, String key, int resource) {
        return values.get(key)
                .map(limit -> limit.as(text -> Tres.number(
                        Tres.split(text).getOrDefault(RESOURCES.get(resource), "-1"),
                        RESOURCES.get(resource).equals("mem"))))
                .orElse(-1L);
    }
}
