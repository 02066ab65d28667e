package dev.rankscope.examples.launcher;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import dev.rankscope.advisor.Bindings;
import dev.rankscope.advisor.Export;
import dev.rankscope.advisor.Host;
import dev.rankscope.advisor.Plan;
import dev.rankscope.advisor.Suggestion;
import dev.rankscope.collectives.CommStats;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Progress;
import dev.rankscope.core.Result;
import dev.rankscope.core.internal.AtomicFile;
import dev.rankscope.microbatch.Backend;
import dev.rankscope.microbatch.MicroBatches;
import dev.rankscope.microbatch.Segmentation;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns each command into calls of the libraries. */
record Commands(Arguments arguments, Progress progress) {

    /** A result, with its report's title and the tables that are worth a terminal's space. */
    record Answer(Result result, String title, ImmutableList<String> shownTables, Optional<String> text) {
        Answer(Result result, String title, ImmutableList<String> shownTables) {
            this(result, title, shownTables, Optional.empty());
        }
    }

    Answer run() {
        return switch (arguments.command) {
            case "" -> diagnose(Path.of(System.getProperty("rankscope.root", "."), "examples", "sample"));
            case "diagnose" -> diagnose(arguments.onlyFile());
            case "microbatches" -> microBatches(arguments.onlyFile());
            case "schedule" -> new SchedulingCommands(arguments, progress).schedule();
            case "tune" -> new SchedulingCommands(arguments, progress).tune();
            case "bind" -> bind();
            default -> throw new IllegalArgumentException(arguments.command + " is no command. Try --help.");
        };
    }

    private Answer microBatches(Path path) {
        arguments.allow("--backend", "--tasks");
        MicroBatches query = MicroBatches.in(Profile.open(path).progress(progress));
        query = arguments.text("--tasks").map(query::tasksFrom).orElse(query);
        Segmentation found = arguments
                .choice("--backend", Backend.values())
                .map(query::backend)
                .orElse(query)
                .segment();
        arguments.text("--out").ifPresent(folder -> found.writeChromeTrace(Path.of(folder, "timeline.json")));
        return new Answer(
                found,
                "Micro-batches of " + path.getFileName(),
                ImmutableList.of("pass_stats", "pipeline_bubble", "role_time"));
    }

    private Answer bind() {
        arguments.allow("--pid", "--workers", "--processes", "--export", "--language");
        Host described = arguments.files.isEmpty() ? Host.current() : Host.of(arguments.files);
        Host host = arguments.number("--pid").map(described::withProcess).orElse(described);
        Bindings query = Bindings.on(host);
        query = arguments.number("--workers").map(query::dataLoaderWorkers).orElse(query);
        query = arguments.number("--processes").map(query::processes).orElse(query);
        Plan plan = query.plan();
        Result all = host.threads().isEmpty() ? plan : query.audit().and(plan);
        Suggestion suggestion = plan.suggestion()
                .language(arguments
                        .choice("--language", Suggestion.Language.values())
                        .orElse(Suggestion.Language.ENGLISH));
        arguments
                .text("--out")
                .ifPresent(folder ->
                        AtomicFile.write(Path.of(folder, "suggestion.md"), out -> out.write(suggestion.toMarkdown())));
        return new Answer(
                all,
                "CPU binding",
                ImmutableList.of("plan"),
                arguments.choice("--export", Export.values()).map(plan::export));
    }

    private Answer diagnose(Path path) {
        arguments.allow("--baseline", "--steps");
        Profile profile = Profile.open(path).progress(progress);
        SlowRanks query = SlowRanks.in(profile);
        CommStats statistics = CommStats.of(profile);
        if (arguments.has("--steps")) {
            Matcher range = Pattern.compile("(\\d{1,9})-(\\d{1,9})")
                    .matcher(arguments.text("--steps").orElse(""));
            checkArgument(range.matches(), "--steps takes a range such as 10-20");
            query = query.steps(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)));
            statistics = statistics.steps(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)));
        }
        query = arguments
                .text("--baseline")
                .map(good -> Profile.open(good).progress(progress))
                .map(query::against)
                .orElse(query);
        Result all = query.diagnose().and(query.vote()).and(statistics.summarize());
        return new Answer(
                all, "Diagnosis of " + path.getFileName(), ImmutableList.of("rank_breakdown", "baseline_changes"));
    }
}
