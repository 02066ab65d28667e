package dev.rankscope.scheduling.log;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.rankscope.scheduling.Column;
import java.util.List;
import java.util.Locale;

/** The usual headers of each column. They are compared in any letter case and with any punctuation. */
public final class ColumnNames {
    private static final CharMatcher SIGNIFICANT = CharMatcher.forPredicate(Character::isLetterOrDigit);

    private ColumnNames() {}

    public static String normalised(String header) {
        return SIGNIFICANT.retainFrom(header.toLowerCase(Locale.ROOT));
    }

    /** Returns the position of the best of a column's names among normalised headers, or -1. */
    static int find(Column column, List<String> headers) {
        return Splitter.on(' ')
                .splitToStream(namesOf(column))
                .mapToInt(headers::indexOf)
                .filter(position -> position >= 0)
                .findFirst()
                .orElse(-1);
    }

    private static String namesOf(Column column) {
        return switch (column) {
            case ID -> "jobid id jobnumber job jobidraw name";
            case USER -> "user username userid owner uid";
            case SUBMIT ->
                "submit submittime submission submissiontime submitted submittedat submittedtime submitdate arrival arrivaltime creationtime createdat";
            case START -> "start starttime started startedat scheduledtime";
            case END -> "end endtime ended endedat finishtime deletiontime";
            case RUN_TIME -> "elapsedraw elapsed runtime run duration cpusecs runseconds elapsedtime walltime";
            case CORES -> "ncpus alloccpus numcores cores cpus numcpus numcpu processors procs size reqcpus";
            case GPUS -> "numgpu numgpus gpus gpu gpunum ngpus alloctres";
            case LIMIT -> "timelimitraw timelimit limit requestedtime estimate";
            case QOS -> "qos";
            case ELIGIBLE -> "eligible eligibletime";
            case ACCOUNT -> "account project";
            case PARTITION -> "partition queue";
        };
    }
}
