package dev.rankscope.advisor.audit;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Device;
import dev.rankscope.advisor.Host;
import dev.rankscope.advisor.HostThread;
import dev.rankscope.advisor.Node;
import dev.rankscope.advisor.Plan;
import dev.rankscope.advisor.RankBinding;
import dev.rankscope.advisor.Role;
import dev.rankscope.advisor.Vendor;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Checks the threads' masks. A thread counts as being on every core that it may run on, siblings included. */
public final class AuditRules {

    /** A broken rule, with the threads concerned. */
    public record Fault(FindingKind kind, List<HostThread> threads, String summary) {}

    private final Plan plan;
    private final Host host;
    private final List<HostThread> threads;
    private final Map<CpuSet, CpuSet> coresOfMask = new HashMap<>();
    private final List<Fault> findings = new ArrayList<>();

    /** Checks the threads of a host, which is the plan's as it is or as it would be. */
    public AuditRules(Plan plan, Host host) {
        this.plan = plan;
        this.host = host;
        threads = host.threads().stream()
                .filter(thread ->
                        thread.role() != Role.SYSTEM && thread.allowed().intersects(host.online()))
                .toList();
    }

    public List<Fault> faults() {
        findings.clear();
        List<HostThread> mains = with(Role.MAIN);
        for (HostThread main : mains) {
            List<HostThread> sharers = threads.stream()
                    .filter(other -> !other.equals(main) && other.role() != Role.DATA_LOADER && meet(main, other))
                    .toList();
            if (!sharers.isEmpty()) {
                report(
                        FindingKind.MAIN_CORE_SHARED,
                        ImmutableList.<HostThread>builder()
                                .add(main)
                                .addAll(sharers)
                                .build(),
                        "Main thread " + main.label() + " shares a core with " + labels(sharers) + ".");
            }
            List<HostThread> process = threads.stream()
                    .filter(thread -> thread.pid() == main.pid())
                    .toList();
            if (process.size() > 1 && mask(process).size() == 1) {
                report(
                        FindingKind.SINGLE_CPU,
                        process,
                        "All " + process.size() + " threads of process " + main.pid() + " are confined to CPU "
                                + mask(process) + ", as OMP_PROC_BIND can cause.");
            }
        }
        with(Role.SQ_TASK).forEach(this::checkQueue);
        Multimap<Optional<Device>, HostThread> byDevice = Multimaps.index(threads, this::deviceOf);
        for (Device device : host.devices()) {
            CpuSet near = host.nodes().stream()
                    .filter(node -> device.node().equals(OptionalInt.of(node.id())))
                    .map(Node::cpus)
                    .findFirst()
                    .orElse(CpuSet.NONE)
                    .or(device.localCpus());
            // Data loaders may be where the plan has moved them for lack of cores.
            List<HostThread> remote = byDevice.get(Optional.of(device)).stream()
                    .filter(thread -> !near.isEmpty()
                            && !(thread.role() == Role.DATA_LOADER
                                            ? near.or(plan.cpusOf(thread).orElse(near))
                                            : near)
                                    .containsAll(mask(List.of(thread))))
                    .toList();
            if (!remote.isEmpty()) {
                report(
                        FindingKind.REMOTE_NODE,
                        remote,
                        "Thread " + labels(remote) + " may run on CPUs "
                                + mask(remote).minus(near) + ", away from device " + device.index() + ".");
            }
        }
        CpuSet dispatch = host.withSiblings(mask(threads.stream()
                .filter(thread -> thread.role() == Role.MAIN
                        || thread.role() == Role.SQ_TASK
                        || thread.name().equals("acl_thread")
                        || thread.name().startsWith("pt_autograd"))
                .toList()));
        List<HostThread> loaders = with(Role.DATA_LOADER).stream()
                .filter(thread -> thread.allowed().intersects(dispatch))
                .toList();
        if (!loaders.isEmpty()) {
            report(
                    FindingKind.DATALOADER_NOT_ISOLATED,
                    loaders,
                    "Data loading in " + labels(loaders) + " may run on the cores that dispatch work.");
        }
        checkOverlap(mains);
        return findings;
    }

    /** Returns why threads without findings still cannot be called well bound. */
    public Optional<String> doubt() {
        String reason = null;
        if (with(Role.MAIN).isEmpty()
                || threads.size()
                        < host.threads().stream()
                                .filter(thread -> thread.role() != Role.SYSTEM)
                                .count()) {
            reason = host.threads().isEmpty()
                    ? "no threads were given; audit a process id"
                    : "not every thread's mask is known, and ps shows only the last CPU used; audit a process id";
        } else if (!host.devices().isEmpty()
                && host.nodes().size() != 1
                && with(Role.MAIN).stream()
                        .anyMatch(main -> deviceOf(main)
                                .filter(device -> !device.localCpus().isEmpty())
                                .isEmpty())) {
            reason = "a process's device, or where that device is, is not known";
        } else if (!host.devices().isEmpty()
                && host.devices().get(0).vendor() == Vendor.ASCEND
                && with(Role.SQ_TASK).isEmpty()) {
            reason = "no sq_task thread is visible; audit from the host, outside the container";
        } else if (threads.size() == 1
                && host.cores().size() > 1
                && threads.get(0).allowed().containsAll(host.online())) {
            reason = "the process is not bound, and has one thread where a trainer has several";
        }
        return Optional.ofNullable(reason);
    }

    private void checkQueue(HostThread queue) {
        List<HostThread> crowd = threads.stream()
                .filter(other -> !other.equals(queue)
                        && (other.role() == Role.RUNTIME || other.role() == Role.SQ_TASK)
                        && meet(queue, other))
                .toList();
        if (queue.allowed().containsAll(host.online())
                || deviceOf(queue)
                        .filter(device ->
                                !device.localCpus().isEmpty() && queue.allowed().containsAll(device.localCpus()))
                        .isPresent()) {
            report(
                    FindingKind.SQ_TASK_UNBOUND,
                    List.of(queue),
                    "Queue thread " + queue.label() + " has no cores of its own.");
        } else if (!crowd.isEmpty()) {
            report(
                    FindingKind.SQ_TASK_CROWDED,
                    ImmutableList.<HostThread>builder().add(queue).addAll(crowd).build(),
                    "Queue thread " + queue.label() + " shares its cores with " + labels(crowd) + ".");
        }
    }

    private void checkOverlap(List<HostThread> mains) {
        Map<HostThread, CpuSet> cores = Maps.toMap(
                mains,
                main -> host.withSiblings(mask(threads.stream()
                        .filter(thread -> thread.pid() == main.pid() && thread.role() != Role.DATA_LOADER)
                        .toList())));
        Set<Integer> overlapping = mains.stream()
                .filter(main -> cores.entrySet().stream()
                        .anyMatch(other -> !other.getKey().equals(main)
                                && other.getValue().intersects(requireNonNull(cores.get(main)))))
                .map(HostThread::pid)
                .collect(toImmutableSet());
        if (!overlapping.isEmpty()) {
            report(
                    FindingKind.OVERLAPPING_RANKS,
                    threads.stream()
                            .filter(thread -> overlapping.contains(thread.pid()))
                            .toList(),
                    "Processes " + Text.some(overlapping) + " may run on each other's cores.");
        }
    }

    private void report(FindingKind kind, List<HostThread> concerned, String summary) {
        findings.add(new Fault(kind, concerned, summary));
    }

    private Optional<Device> deviceOf(HostThread thread) {
        return thread.device().isPresent()
                ? host.devices().stream()
                        .filter(device -> device.index() == thread.device().getAsInt())
                        .findFirst()
                : plan.rankOf(thread).flatMap(RankBinding::device);
    }

    private boolean meet(HostThread one, HostThread other) {
        return coresOfMask.computeIfAbsent(one.allowed(), host::withSiblings).intersects(other.allowed());
    }

    private List<HostThread> with(Role role) {
        return threads.stream().filter(thread -> thread.role() == role).toList();
    }

    private CpuSet mask(List<HostThread> some) {
        return CpuSet.union(Lists.transform(some, HostThread::allowed)).and(host.online());
    }

    private static String labels(List<HostThread> some) {
        return Text.some(Lists.transform(some, HostThread::label));
    }
}
