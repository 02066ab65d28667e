package dev.rankscope.examples.launcher;

import com.google.common.collect.ImmutableMap;
import java.util.List;

/** The libraries' messages speak to a Java caller. This adds what to type on the command line. */
final class Hints {
    private static final ImmutableMap<String, String> FLAGS = ImmutableMap.of(
            "Replay.capacity",
            "--capacity N",
            "JobLog.reader().column",
            "--columns submit=NAME,run-time=NAME,cores=NAME",
            "JobLog.reader().header",
            "--header A,B,C",
            "JobLog.reader().dateOrder",
            "--dates day-first or --dates month-first",
            "a breakdown of device time",
            "./rankscope breakdown PATH",
            "JobLog.reader().gpus()",
            "--gpus",
            "Give Slurm's settings",
            "--slurm PATH",
            "a diagnosis",
            "./rankscope diagnose PATH",
            "Export.SCRIPT",
            "--export script",
            "audit the process's CPU binding",
            "./rankscope bind --pid PID");

    private Hints() {}

    static List<String> on(String message) {
        return FLAGS.entrySet().stream()
                .filter(flag -> message.contains(flag.getKey()))
                .map(flag -> "On the command line, \"" + flag.getKey() + "\" is: " + flag.getValue())
                .toList();
    }
}
