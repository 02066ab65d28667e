package dev.rankscope.scheduling;

/** What a column of a log holds. Each is found by its usual names, in any letter case and with any punctuation. */
public enum Column {
    /** The job's id; rows are numbered without it. */
    ID,
    /** The user. */
    USER,
    /** The submit time: a date and time, or seconds. */
    SUBMIT,
    /** The real start. */
    START,
    /** The real end, which with the start gives the run time. */
    END,
    /** The run time, as seconds or {@code [D-]HH:MM:SS}. */
    RUN_TIME,
    /** The number of processors. */
    CORES,
    /** The number of GPUs, or Slurm's {@code AllocTRES}. */
    GPUS,
    /** The time limit, written as the run time is; {@code TimelimitRaw} is minutes. */
    LIMIT,
    /** The quality of service. */
    QOS,
    /** When dependencies and holds let it join the queue. Waits count from here. */
    ELIGIBLE,
    /** The account. */
    ACCOUNT,
    /** The partition or queue. */
    PARTITION
}
