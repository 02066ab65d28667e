package dev.rankscope.advisor;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Ints;
import dev.rankscope.advisor.plan.Planner;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import java.util.OptionalInt;

/**
 * Plans and audits the CPU binding of a host. Immutable: each option returns a new query. It changes no affinity.
 *
 * <pre>{@code
 * Bindings.on(Host.current()).dataLoaderWorkers(4).plan()
 * }</pre>
 */
public final class Bindings {
    private final Host host;
    private final Planner.Wishes wishes;

    private Bindings(Host host, Planner.Wishes wishes) {
        this.host = host;
        this.wishes = wishes;
    }

    /** Starts a query on a host, with a rank for each device that the job sees. */
    public static Bindings on(Host host) {
        return new Bindings(host, new Planner.Wishes(4, OptionalInt.empty(), ImmutableMap.of()));
    }

    /** Sets each rank's number of data loader workers, which get a core each; 4 by default. */
    public Bindings dataLoaderWorkers(int count) {
        checkArgument(count >= 0, "count must not be negative: %s", count);
        return new Bindings(host, new Planner.Wishes(count, wishes.processes(), wishes.cores()));
    }

    /** Sets the number of ranks: for a host without accelerators, or a job that uses only the first of them. */
    public Bindings processes(int count) {
        checkArgument(count > 0, "count must be positive: %s", count);
        return new Bindings(host, new Planner.Wishes(wishes.workers(), OptionalInt.of(count), wishes.cores()));
    }

    /** Sets how many physical cores a role gets on each rank. The system gets what is left. */
    public Bindings cores(Role role, int count) {
        checkArgument(role != Role.SYSTEM && count > 0, "%s cannot be given %s cores", role, count);
        return new Bindings(
                host,
                new Planner.Wishes(
                        wishes.workers(),
                        wishes.processes(),
                        ImmutableMap.<Role, Integer>builder()
                                .putAll(wishes.cores())
                                .put(role, count)
                                .buildKeepingLast()));
    }

    /**
     * Computes the plan.
     *
     * @throws InputException if the host's cores are not known; the message names the command that tells
     */
    public Plan plan() {
        return Plan.of(host, wishes);
    }

    /** Audits the threads that the host's descriptions list. */
    public Audit audit() {
        return Audit.of(plan());
    }

    /**
     * Audits a running process and its descendants: one rank, or a launcher with all of its ranks.
     *
     * @throws InputException if there is no such process
     */
    public Audit audit(long pid) {
        return new Bindings(host.withProcess(Ints.checkedCast(pid)), wishes).audit();
    }

    @Override
    public String toString() {
        return "Bindings on " + host + ", with " + Text.count(wishes.workers(), "data loader worker")
                + " for each rank. Call plan() or audit().";
    }
}
