package dev.rankscope.examples.launcher;

import com.google.common.collect.ImmutableMap;
import java.util.List;

/** The libraries' messages speak to a Java caller. This adds what to type on the command line. */
final class Hints {
    private static final ImmutableMap<String, String> FLAGS = ImmutableMap.<String, String>builder()
            .put("Replay.capacity", "--capacity N")
            .put("JobLog.reader().column", "--columns submit=NAME,run-time=NAME,cores=NAME")
            .put("JobLog.reader().header", "--header A,B,C")
            .put("JobLog.reader().dateOrder", "--dates day-first or --dates month-first")
            .put("a breakdown of device time", "./rankscope breakdown PATH")
            .put("JobLog.reader().gpus()", "--gpus")
            .put("Give Slurm's settings", "--slurm PATH")
            .put("a diagnosis", "./rankscope diagnose PATH")
            .put("Export.SCRIPT", "--export script, or bind.sh in the folder of --out")
            .put("Host.withTrainer", "--trainer PID")
            .put("audit the process's CPU binding", "./rankscope bind --pid PID")
            .buildOrThrow();

    private Hints() {}

    static List<String> on(String message) {
        return FLAGS.entrySet().stream()
                .filter(flag -> message.contains(flag.getKey()))
                .map(flag -> "On the command line, \"" + flag.getKey() + "\" is: " + flag.getValue())
                .toList();
    }
}
