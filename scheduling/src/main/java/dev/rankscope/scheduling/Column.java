package dev.rankscope.scheduling;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;

/** What a column of a log holds. Each is found by its usual names, in any letter case and with any punctuation. */
public enum Column {
    /** The job's id; rows are numbered without it. */
    ID("jobid id jobnumber job jobidraw name"),
    /** The user. */
    USER("user username userid owner uid"),
    /** The submit time: a date and time, or seconds. */
    SUBMIT(
            "submit submittime submission submissiontime submitted submittedat submittedtime submitdate arrival arrivaltime creationtime createdat"),
    /** The real start. */
    START("start starttime started startedat scheduledtime"),
    /** The real end, which with the start gives the run time. */
    END("end endtime ended endedat finishtime deletiontime"),
    /** The run time, as seconds or {@code [D-]HH:MM:SS}. */
    RUN_TIME("elapsedraw elapsed runtime run duration cpusecs runseconds elapsedtime walltime"),
    /** The number of processors. */
    CORES("ncpus alloccpus numcores cores cpus numcpus numcpu processors procs size reqcpus"),
    /** The number of GPUs, or Slurm's {@code AllocTRES}. */
    GPUS("numgpu numgpus gpus gpu gpunum ngpus alloctres"),
    /** The time limit, written as the run time is; {@code TimelimitRaw} is minutes. */
    LIMIT("timelimitraw timelimit limit requestedtime estimate"),
    /** The quality of service. */
    QOS("qos");

    private static final CharMatcher SIGNIFICANT = CharMatcher.forPredicate(Character::isLetterOrDigit);

    private final String names;

    Column(String names) {
        this.names = names;
    }

    static String normalised(String header) {
        return SIGNIFICANT.retainFrom(header.toLowerCase(Locale.ROOT));
    }

    /** Returns the position of the best of its names among normalised headers, or -1. */
    int in(List<String> headers) {
        return Splitter.on(' ')
                .splitToStream(names)
                .mapToInt(headers::indexOf)
                .filter(position -> position >= 0)
                .findFirst()
                .orElse(-1);
    }
}
