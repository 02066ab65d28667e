package dev.rankscope.advisor;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.advisor.read.HostFacts;

/** Describes a machine in code. Where two calls name one thing, the first stands. Not thread-safe. */
public final class HostBuilder {
    private final HostFacts facts = new HostFacts();

    HostBuilder() {}

    /** Adds a physical core, as its sibling CPUs. */
    @CanIgnoreReturnValue
    public HostBuilder core(CpuSet siblings) {
        facts.core(siblings);
        return this;
    }

    /** Adds a core without SMT for each of these CPUs. */
    @CanIgnoreReturnValue
    public HostBuilder cores(CpuSet cpus) {
        facts.cores(cpus);
        return this;
    }

    /** Adds a NUMA node. */
    @CanIgnoreReturnValue
    public HostBuilder node(int id, CpuSet cpus) {
        facts.node(id, cpus);
        return this;
    }

    /** Says that a node has no memory for the host's use. */
    @CanIgnoreReturnValue
    public HostBuilder withoutMemory(int node) {
        facts.withoutMemory(node);
        return this;
    }

    /** Adds an accelerator. */
    @CanIgnoreReturnValue
    public HostBuilder device(Device device) {
        facts.device(device);
        return this;
    }

    /** Limits the job to these CPUs, within any earlier limit. */
    @CanIgnoreReturnValue
    public HostBuilder allow(CpuSet cpus) {
        facts.allow(cpus);
        return this;
    }

    /** Sets a variable of the job's environment. Only those that choose devices are kept. */
    @CanIgnoreReturnValue
    public HostBuilder environment(String name, String value) {
        facts.environment(name, value);
        return this;
    }

    /** Adds a thread of the job. */
    @CanIgnoreReturnValue
    public HostBuilder thread(HostThread thread) {
        facts.thread(thread);
        return this;
    }

    /** Returns the host. */
    public Host build() {
        return new Host(facts.copy());
    }
}
