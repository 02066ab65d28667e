package dev.rankscope.advisor.export;

import dev.rankscope.core.Heading;
import dev.rankscope.core.Unit;

/** The columns of the tables of plans and audits. */
public final class BindingHeadings {
    public static final Heading PID = new Heading("pid", Unit.NONE, "Process", "The process id.");
    public static final Heading TID = new Heading("tid", Unit.NONE, "Thread", "The thread id.");
    public static final Heading NAME = new Heading("name", Unit.NONE, "Name", "The thread's name.");
    public static final Heading ROLE = new Heading("role", Unit.NONE, "Role", "What the threads do for the job.");
    public static final Heading DEVICE = new Heading("device", Unit.NONE, "Device", "The number of the GPU or NPU.");
    public static final Heading CPUS =
            new Heading("cpus", Unit.NONE, "CPUs", "The CPUs that the threads may run on, in the kernel's list form.");
    public static final Heading PLANNED =
            new Heading("planned", Unit.NONE, "Planned CPUs", "The CPUs that the plan gives the thread.");
    public static final Heading RANK =
            new Heading("rank", Unit.NONE, "Local rank", "The rank on this host; empty for the system's share.");
    public static final Heading MEMORY =
            new Heading("memoryNode", Unit.NONE, "Memory node", "The NUMA node to take memory from.");
    public static final Heading FORM = new Heading("form", Unit.NONE, "Launcher", "The tool that the line is for.");
    public static final Heading LINE =
            new Heading("line", Unit.COMMAND, "Command", "What to run, or to add to the launcher's command.");

    private BindingHeadings() {}
}
