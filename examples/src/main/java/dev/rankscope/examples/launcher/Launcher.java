package dev.rankscope.examples.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import dev.rankscope.advisor.Export;
import dev.rankscope.advisor.Suggestion;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Progress;
import dev.rankscope.microbatch.Backend;
import dev.rankscope.scheduling.Column;
import dev.rankscope.scheduling.LogReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The command line's root: the options that all commands share, and the run without a command. */
@Command(
        name = "rankscope",
        description = {
            "Says which rank of a training job is slow, why, and what that costs.",
            "Without a command, it diagnoses a bundled profile and writes the report."
        },
        versionProvider = Launcher.class,
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {
            " 0:An answer, whatever its verdict",
            " 1:A write failed, or memory ran out",
            " 2:Bad input",
            "70:A bug"
        })
final class Launcher implements Analysis, IVersionProvider {
    private static final ImmutableMap<String, Class<?>> COMMANDS = ImmutableMap.of(
            "diagnose",
            DiagnoseCommand.class,
            "breakdown",
            BreakdownCommand.class,
            "microbatches",
            MicroBatchesCommand.class,
            "trace",
            TraceCommand.class,
            "schedule",
            ScheduleCommand.class,
            "tune",
            TuneCommand.class,
            "bind",
            BindCommand.class,
            "shell",
            Shell.class,
            "help",
            HelpOn.class);

    @Option(names = "--json", scope = ScopeType.INHERIT, order = 101, description = "Prints the result as JSON.")
    boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 102,
            description = "Shows this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            order = 103,
            description = "Prints the version.")
    boolean version;

    private final Set<Path> folders = new LinkedHashSet<>();

    /** Picocli's own help command has a --help that clashes with the one that all commands inherit. */
    @Command(name = "help", helpCommand = true, description = "Shows the help of a command.")
    static final class HelpOn implements Runnable {
        @Parameters(arity = "0..1", paramLabel = "COMMAND", description = "The command to explain.")
        String name = "";

        @CommandLine.Spec
        CommandLine.Model.@Nullable CommandSpec self;

        @Override
        public void run() {
            CommandLine root = requireNonNull(self).root().commandLine();
            if (!name.isEmpty() && !root.getSubcommands().containsKey(name)) {
                throw new CommandLine.UnmatchedArgumentException(root, List.of(name));
            }
            root.getSubcommands().getOrDefault(name, root).usage(root.getOut());
        }
    }

    /** The script starts JShell itself, so this only puts the command in the help. */
    @Command(name = "shell", description = "Starts JShell with every module imported.")
    static final class Shell implements Analysis {
        @Override
        public Answer answer(Progress progress) {
            throw new InputException("shell takes no option before it. Run ./rankscope shell.");
        }
    }

    @Option(
            names = "--out",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            order = 100,
            description =
                    "Writes report.html and a CSV file for each table. It replaces only an earlier report's unchanged files.")
    void out(@Nullable Path folder) {
        if (folder != null) {
            folders.add(folder);
        }
    }

    CommandLine commandLine(String... words) {
        CommandLine line = new CommandLine(this);
        // Reflecting on a command takes some milliseconds, so a line that starts with one gets only that.
        boolean plain = words.length > 0 && COMMANDS.containsKey(words[0]) && !words[0].equals("help");
        COMMANDS.forEach((name, command) -> {
            if (!plain || name.equals(words[0])) {
                line.addSubcommand(name, command);
            }
        });
        return line.setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .registerConverter(Backend.class, Choices.of(Backend.values()))
                .registerConverter(Column.class, Choices.of(Column.values()))
                .registerConverter(Export.class, Choices.of(Export.values()))
                .registerConverter(LogReader.DateOrder.class, Choices.of(LogReader.DateOrder.values()))
                .registerConverter(Suggestion.Language.class, Choices.of(Suggestion.Language.values()))
                .registerConverter(TuneCommand.Metric.class, Choices.of(TuneCommand.Metric.values()));
    }

    /** Returns where the report goes, if anywhere. */
    Optional<Path> folder(boolean hasCommand) {
        if (folders.size() > 1) {
            throw new InputException("--out should be given only once.");
        }
        Optional<Path> folder = folders.stream()
                .findFirst()
                .or(() -> hasCommand ? Optional.empty() : Optional.of(Path.of("rankscope-report")));
        if (folder.filter(path -> Files.exists(path) && !Files.isDirectory(path))
                .isPresent()) {
            throw new InputException(
                    folder.get() + " is not a folder, so the report cannot be written. Give --out a folder.");
        }
        return folder;
    }

    @Override
    public Answer answer(Progress progress) {
        DiagnoseCommand sample = new DiagnoseCommand();
        sample.input.path = Path.of(System.getProperty("rankscope.root", "."), "examples", "sample");
        return sample.answer(progress);
    }

    @Override
    public String[] getVersion() throws IOException {
        return new String[] {
            Resources.toString(Resources.getResource(Launcher.class, "version.txt"), UTF_8)
                    .strip()
        };
    }
}
