package dev.rankscope.advisor;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The CPUs and memory of one local rank.
 *
 * @param device empty on a host without accelerators
 * @param cpus each role's CPUs; where cores are few, the later roles share theirs
 * @param memoryNode empty where no node is known to be right
 */
public record RankBinding(int rank, Optional<Device> device, ImmutableMap<Role, CpuSet> cpus, OptionalInt memoryNode) {
    /** Returns a role's CPUs. One that has none of its own runs with the runtime threads, or else on the main core. */
    public CpuSet cpus(Role role) {
        return requireNonNullElse(
                cpus.get(role), requireNonNullElse(cpus.get(Role.RUNTIME), requireNonNull(cpus.get(Role.MAIN))));
    }

    /** Returns the CPUs of the rank's process and its workers: all but those of the driver's queue thread. */
    public CpuSet processCpus() {
        return cpus(Role.MAIN).or(cpus(Role.RUNTIME)).or(cpus(Role.DATA_LOADER));
    }
}
