package dev.rankscope.scheduling.slurm;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.log.Tres;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Names every setting that bears on scheduling and that the model does not follow. */
public final class Unmodelled {
    /** Each key, with the values that change nothing. */
    private static final ImmutableMap<String, String> GENERAL = ImmutableMap.<String, String>builder()
            .put("preempttype", ".*none")
            .put("priorityflags", "")
            .put("topologyplugin", ".*(?:none|default|flat)")
            .put("selecttypeparameters", "cr_(?:core|cpu)(?:_memory)?")
            .put("licenses", "")
            .put("jobsubmitplugins", "")
            .put("prioritysitefactorplugin", ".*none")
            .put("priorityusageresetperiod", "")
            .put("overtimelimit", "0(?: min)?")
            .put("suspendprogram", "")
            .put("completewait", "0(?: sec)?")
            .put("burstbuffertype", "")
            .put("mcsplugin", ".*none")
            .put("federationparameters", "")
            .put("downnodes", "")
            .buildOrThrow();

    private static final ImmutableMap<String, String> PARTITION = ImmutableMap.<String, String>builder()
            .put("oversubscribe", "no|exclusive")
            .put("shared", "no|exclusive")
            .put("lln", "no")
            .put("maxcpuspernode", "")
            .put("maxcpuspersocket", "")
            .put("exclusivetopo", "no")
            .put("exclusiveuser", "no")
            .put("state", "up")
            .put("preemptmode", "off")
            .put("reqresv", "no")
            .put("selecttypeparameters", "")
            .put("overtimelimit", "0")
            .buildOrThrow();

    private static final ImmutableMap<String, String> ACCOUNTING = ImmutableMap.<String, String>builder()
            .put("grptresmins", "")
            .put("grptresrunmins", "")
            .put("grpsubmit", "")
            .put("grpwall", "")
            .put("maxtrespernode", "")
            .put("maxtresmins", "")
            .put("maxsubmit", "")
            .put("maxsubmitpu", "")
            .put("maxsubmitpa", "")
            .put("maxtresrunminspu", "")
            .put("maxtresrunminspa", "")
            .put("grpjobsaccrue", "")
            .put("maxjobsaccrue", "")
            .put("maxjobsaccruepu", "")
            .put("maxjobsaccruepa", "")
            .put("minpriothreshold", "")
            .put("preempt", "")
            .put("usagethres", "")
            .put("limitfactor", "")
            .put("flags", "denyonlimit")
            .put("share", "\\d+")
            .buildOrThrow();

    /** The scheduler's options that are modelled, and those that only bound how long a pass may take. */
    private static final Pattern KNOWN_OPTIONS = Pattern.compile(
            "bf(?:interval|window|resolution|maxjob(?:test|user|part|arrayresv)|continue|yield\\w+|maxtime)|defaultqueuedepth|schedinterval|batchscheddelay|maxschedtime|maxrpccnt|schedmininterval|killinvaliddepend|nohold\\w+");

    private static final Pattern MODELLED = Pattern.compile(
            "(?i)Priority(?:Weight(?:Age|Fairshare|JobSize|Partition|QOS|Assoc|TRES)|Type|DecayHalfLife|MaxAge|CalcPeriod|FavorSmall)|Scheduler(?:Type|Parameters)|SelectType(?:Parameters)?|AccountingStorageEnforce");

    private final Set<String> found = new LinkedHashSet<>();

    private Unmodelled() {}

    public static boolean isModelled(String key) {
        return MODELLED.matcher(key).matches();
    }

    /** Returns what a change brings that has no effect on the replay, or that the replay cannot follow. */
    public static List<String> inChange(SlurmConfig present, SlurmConfig changed) {
        List<String> warnings = new ArrayList<>(in(changed));
        warnings.removeAll(in(present));
        List<String> unread = changed.general.byKey().entrySet().stream()
                .filter(setting -> !isModelled(setting.getKey())
                        && !GENERAL.containsKey(setting.getKey())
                        && !setting.getValue()
                                .text()
                                .equalsIgnoreCase(present.general
                                        .byKey()
                                        .getOrDefault(setting.getKey(), new Values.Value("", "", ""))
                                        .text()))
                .map(setting -> setting.getValue().key())
                .toList();
        if (!unread.isEmpty()) {
            warnings.add("The replay does not read " + Text.some(unread)
                    + ". If that should bear on scheduling, check the spelling.");
        }
        Set<String> unused = Sets.difference(
                changed.nodesInNoPartition(), present.settings.nodes().keySet());
        if (!unused.isEmpty()) {
            warnings.add("No partition has the new nodes " + Text.some(unused) + ", so no job runs on them.");
        }
        return warnings;
    }

    public static List<String> in(SlurmConfig config) {
        Unmodelled all = new Unmodelled();
        Settings settings = config.settings;
        all.check(config.general, GENERAL, "");
        config.scheduler.byKey().forEach((key, option) -> {
            if (!KNOWN_OPTIONS.matcher(key).matches()) {
                all.found.add(option.key() + " in SchedulerParameters");
            }
        });
        for (SlurmConfig.Partition partition : config.partitions) {
            all.check(partition.values(), PARTITION, " of partition " + partition.name());
            if (config.gpuModels(partition).size() > 1) {
                all.found.add("the models of GPU in partition " + partition.name());
            }
        }
        for (Values node : settings.nodes().values()) {
            node.get("cpuspeclist").ifPresent(list -> all.found.add(list.key() + " of some nodes"));
            if (node.lowerCase("gres").matches("(?:.*,)?(?:shard|mps)\\b.*")) {
                all.found.add("shared GPUs (shard or mps)");
            }
        }
        settings.qos().forEach((name, qos) -> all.checkAccounting(qos, " of QOS " + name));
        settings.associations()
                .values()
                .forEach(association -> all.checkAccounting(association, " of some associations"));
        List<String> warnings = new ArrayList<>(
                all.found.isEmpty()
                        ? List.of()
                        : List.of("The replay does not model " + String.join("; ", all.found) + "."));
        List<String> down = List.copyOf(
                Maps.filterValues(settings.nodes(), SlurmConfig::isDown).keySet());
        if (!down.isEmpty()) {
            warnings.add(Text.count(down.size(), "node") + " (" + Text.some(down)
                    + ") were down or drained at the export, but are replayed as up throughout.");
        }
        if (config.general.get("prioritytype").isEmpty()) {
            warnings.add(
                    "PriorityType is not stated. It is taken as priority/multifactor, the default since Slurm 23.11.");
        }
        if (config.weight("Fairshare") > 0 && settings.parents().isEmpty()) {
            warnings.add(
                    "No file shows the tree of accounts, so all are taken to be directly under root. Add what sshare -a -l -P prints.");
        }
        if (settings.qos().isEmpty() && (config.enforcesLimits() || config.weight("QOS") > 0)) {
            warnings.add(
                    "No file has the QOS, so their priorities and limits are left out. Add what sacctmgr -P show qos prints.");
        }
        if (config.enforcesLimits()
                && settings.associations().values().stream()
                        .noneMatch(row -> row.byKey().containsKey("grptres"))) {
            warnings.add(
                    "No file has the limits of associations, so they are left out. Add what sacctmgr -P show assoc prints.");
        }
        return warnings;
    }

    private void checkAccounting(Values values, String whose) {
        values.get("partition")
                .ifPresent(any -> found.add("the limits and shares that associations have in one partition"));
        ACCOUNTING.forEach((key, harmless) -> values.get(key)
                .filter(value -> !Ascii.toLowerCase(value.text()).matches(harmless))
                .ifPresent(value -> found.add(value.key() + whose)));
        for (String key : List.of("grptres", "maxtres", "maxtrespu", "maxtrespa")) {
            if (!key.equals("maxtres") && values.lowerCase(key).contains("node=")) {
                found.add("that jobs which share a node count once against the limit on nodes" + whose);
            }
            values.get(key)
                    .ifPresent(limit -> Sets.difference(limit.as(Tres::split).keySet(), Set.copyOf(Limits.RESOURCES))
                            .forEach(resource -> found.add(resource + " in " + limit.key() + whose)));
        }
    }

    private void check(Values values, Map<String, String> keys, String whose) {
        keys.forEach((key, harmless) -> values.get(key)
                .filter(value -> !Ascii.toLowerCase(value.text()).matches(harmless))
                .ifPresent(value -> found.add(value.key() + "=" + value.text() + whose)));
    }
}
