package dev.rankscope.scheduling.view;

import dev.rankscope.core.Heading;
import dev.rankscope.core.Unit;

/** The columns of the tables of replays. */
public final class ScheduleHeadings {
    public static final Heading POLICY = new Heading(
            "policy", Unit.NONE, "Policy", "What was replayed; recorded is what the log says really happened.");
    public static final Heading PART = new Heading(
            "part",
            Unit.NONE,
            "Half",
            "The search sees the first half of the log (train), and is judged on the second (test).");
    public static final Heading MEAN_WAIT =
            new Heading("meanWait", Unit.SECONDS, "Mean wait", "The mean time from a job's submission to its start.");
    public static final Heading MAX_WAIT = new Heading(
            "maxWait", Unit.SECONDS, "Longest wait", "The longest time from a job's submission to its start.");
    public static final Heading BOUNDED_SLOWDOWN = new Heading(
            "meanBoundedSlowdown",
            Unit.NONE,
            "Bounded slowdown",
            "The mean of wait plus run time over run time, counting a run as at least 10 s.");
    public static final Heading UTILISATION = new Heading(
            "utilisation",
            Unit.SHARE,
            "Utilisation",
            "The share of the machine in use between the first submission and the last end.");
    public static final Heading MEDIAN_WAIT =
            new Heading("medianWait", Unit.SECONDS, "Median wait", "Half of the jobs waited less.");
    public static final Heading P95_WAIT =
            new Heading("p95Wait", Unit.SECONDS, "95th percentile", "One job in twenty waited longer.");
    public static final Heading P99_WAIT =
            new Heading("p99Wait", Unit.SECONDS, "99th percentile", "One job in a hundred waited longer.");
    public static final Heading STD_WAIT =
            new Heading("stdWait", Unit.SECONDS, "Deviation", "The standard deviation of the waits.");
    public static final Heading SUM_WAIT = new Heading("sumWait", Unit.SECONDS, "Total wait", "The sum of all waits.");
    public static final Heading RESPONSE = new Heading(
            "meanResponse", Unit.SECONDS, "Mean response", "The mean time from a job's submission to its end.");
    public static final Heading SLOWDOWN = new Heading(
            "meanSlowdown",
            Unit.NONE,
            "Slowdown",
            "The mean of wait plus run time over run time, which very short jobs dominate.");
    public static final Heading MAKESPAN =
            new Heading("makespan", Unit.SECONDS, "Makespan", "The time from the first submission to the last end.");
    public static final Heading THROUGHPUT =
            new Heading("throughput", Unit.NONE, "Jobs per second", "The number of jobs over the makespan.");
    public static final Heading REPLAYED = new Heading(
            "jobsReplayed", Unit.NONE, "Jobs", "The jobs that the row covers: those that started before the log ends.");
    public static final Heading SKIPPED =
            new Heading("jobsSkipped", Unit.NONE, "Skipped", "The jobs of the log that the row does not cover.");
    public static final Heading LOWEST_MEAN =
            new Heading("meanWaitLowest", Unit.SECONDS, "Lowest mean wait", "The lowest mean wait among the replays.");
    public static final Heading HIGHEST_MEAN = new Heading(
            "meanWaitHighest", Unit.SECONDS, "Highest mean wait", "The highest mean wait among the replays.");
    public static final Heading STILL_WAITING = new Heading(
            "stillWaiting", Unit.NONE, "Still waiting", "The jobs that had not started when the log was exported.");
    public static final Heading BY =
            new Heading("by", Unit.NONE, "Grouped by", "What the jobs of the row have in common.");
    public static final Heading GROUP = new Heading("group", Unit.NONE, "Group", "The size, partition, QOS or user.");
    public static final Heading JOBS = new Heading("jobs", Unit.NONE, "Jobs", "The number of jobs.");
    public static final Heading LOWEST =
            new Heading("lowest", Unit.SECONDS, "Lowest", "The lowest mean wait among the replays.");
    public static final Heading HIGHEST =
            new Heading("highest", Unit.SECONDS, "Highest", "The highest mean wait among the replays.");
    public static final Heading ID = new Heading("id", Unit.NONE, "Job", "The job's id in the log.");
    public static final Heading USER = new Heading("user", Unit.NONE, "User", "Who submitted it.");
    public static final Heading SIZE =
            new Heading("size", Unit.NONE, "Size", "The processors or GPUs that it asks for.");
    public static final Heading SUBMIT = new Heading(
            "submit",
            Unit.ELAPSED,
            "Submitted",
            "When it joined the queue, in days-hours:minutes:seconds since the first submission.");
    public static final Heading REASON = new Heading("reason", Unit.NONE, "Reason", "Why that is so.");
    public static final Heading TIME =
            new Heading("seconds", Unit.SECONDS, "Time", "For how long that reason held the job.");
    public static final Heading FACTOR =
            new Heading("factor", Unit.NONE, "Factor", "A property of a job that its priority depends on.");
    public static final Heading VALUE = new Heading("value", Unit.NONE, "Value", "The factor's value for this job.");
    public static final Heading WEIGHT =
            new Heading("weight", Unit.NONE, "Weight", "What the factor is multiplied by.");
    public static final Heading PRESENT =
            new Heading("present", Unit.NONE, "Present weight", "The weight that the cluster has now.");
    public static final Heading CONTRIBUTION =
            new Heading("contribution", Unit.NONE, "Contribution", "The value times the weight.");
    public static final Heading LINE = new Heading("line", Unit.COMMAND, "Line", "A line for slurm.conf.");

    private ScheduleHeadings() {}
}
