package dev.rankscope.examples.launcher;

import dev.rankscope.microbatch.Backend;
import dev.rankscope.microbatch.MicroBatches;
import dev.rankscope.microbatch.Segmentation;

import com.google.common.collect.ImmutableList;
import dev.rankscope.collectives.CommStats;
import dev.rankscope.collectives.Diagnosis;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Progress;
import dev.rankscope.core.Result;
import java.nio.file.Path;

/** Turns each command into calls of the libraries. */
record Commands(Arguments arguments, Progress progress) {

    /** A result, with its report's title and the tables that are worth a terminal's space. */
    record Answer(Result result, String title, ImmutableList<String> shownTables) {}

    Answer run() {
        return switch (arguments.command) {
            case "" -> diagnose(Path.of(System.getProperty("rankscope.root", "."), "examples", "sample"));
            case "diagnose" -> diagnose(arguments.onlyFile());
            case "microbatches" -> microBatches(arguments.onlyFile());
case "schedule" -> new SchedulingCommands(arguments, progress).schedule();
case "tune" -> new SchedulingCommands(arguments, progress).tune();
default -> throw new IllegalArgumentException(arguments.command + " is no command. Try --help.");
        };
    }

    private Answer microBatches(Path path) {
        arguments.allow("--backend", "--tasks");
        MicroBatches query = MicroBatches.in(Profile.open(path).progress(progress));
        query = arguments.text("--tasks").map(query::tasksFrom).orElse(query);
        Segmentation found = arguments.choice("--backend", Backend.values()).map(query::backend).orElse(query).segment();
        arguments.text("--out").ifPresent(folder -> found.writeChromeTrace(Path.of(folder, "timeline.json")));
        return new Answer(found, "Micro-batches of " + path.getFileName(), ImmutableList.of("pass_stats", "pipeline_bubble", "role_time"));
    }

    private Answer diagnose(Path path) {
        arguments.allow("--baseline");
        Profile profile = Profile.open(path).progress(progress);
        SlowRanks query = SlowRanks.in(profile);
        Diagnosis diagnosis = arguments
                .text("--baseline")
                .map(good -> query.against(Profile.open(good).progress(progress)))
                .orElse(query)
                .diagnose();
        Result all = diagnosis.and(query.vote()).and(CommStats.of(profile).summarize());
        return new Answer(
                all, "Diagnosis of " + path.getFileName(), ImmutableList.of("rank_breakdown", "baseline_changes"));
    }
}
