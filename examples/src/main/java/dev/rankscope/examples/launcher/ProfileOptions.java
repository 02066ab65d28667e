package dev.rankscope.examples.launcher;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import dev.rankscope.core.Profile;
import dev.rankscope.core.Progress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of every command that reads a profile. */
final class ProfileOptions {
    @Parameters(paramLabel = "PATH", description = "A profiler's output folder, or one file.")
    Path path = Path.of("");

    @Option(
            names = "--steps",
            paramLabel = "FIRST-LAST",
            description = "Keeps these steps, both included, or a single one.")
    @Nullable
    String steps;

    @Option(
            names = "--communication",
            paramLabel = "REGEX",
            description = "Takes kernels with such a name for communication. It can be repeated.")
    List<String> communication = new ArrayList<>();

    /** A query's option that keeps some steps. */
    interface StepOption<Q> {
        Q steps(Q query, int first, int last);
    }

    Profile open(Progress progress) {
        return open(path, progress);
    }

    Profile open(Path where, Progress progress) {
        return Analysis.with(
                Profile.open(where).progress(progress),
                "--communication",
                communication.isEmpty() ? null : communication.toArray(String[]::new),
                Profile::communicationKernels);
    }

    <Q> Q inSteps(Q query, StepOption<Q> option) {
        return Analysis.with(query, "--steps", steps, (all, range) -> {
            Matcher ends = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?").matcher(range);
            checkArgument(ends.matches(), "expected a range such as 10-20 but was '%s'", range);
            return option.steps(
                    all,
                    Integer.parseInt(ends.group(1)),
                    Integer.parseInt(requireNonNullElse(ends.group(2), ends.group(1))));
        });
    }
}
