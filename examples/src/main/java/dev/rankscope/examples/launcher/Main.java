package dev.rankscope.examples.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Progress;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point behind {@code ./rankscope}. */
public final class Main {
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;

    /** EX_SOFTWARE of sysexits.h. */
    static final int BUG = 70;

    /** What a shell reports after SIGINT. */
    static final int INTERRUPTED = 130;

    /** How long Ctrl-C waits for the command to remove its temporary files. */
    private static final Duration CLEAN_UP = Duration.ofSeconds(2);

    private Main() {}

    /** Runs a command and exits with its status, which is 0 whatever the verdict. */
    public static void main(String[] args) {
        // Looking these up by reflection is a tenth of a short command.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.sql.*");
        Thread command = Thread.currentThread();
        CountDownLatch finished = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            command.interrupt();
            if (!Uninterruptibles.awaitUninterruptibly(finished, CLEAN_UP)) {
                System.err.println("rankscope: stopped.");
            }
        }));
        // A PrintStream would swallow a failure to write the result.
        Writer out =
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), 1 << 16);
        int status = run(out, new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8), args);
        finished.countDown();
        System.exit(status);
    }

    static int run(Writer out, PrintStream err, String... words) {
        try {
            execute(out, err, words);
            out.flush();
            return 0;
        } catch (ParameterException e) {
            complain(err, e.getMessage());
            if (e instanceof UnmatchedArgumentException unmatched
                    && !unmatched.getSuggestions().isEmpty()) {
                err.println(
                        "Did you mean " + String.join(" or ", Iterables.limit(unmatched.getSuggestions(), 2)) + "?");
            }
            err.println("Try ./" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
            return BAD_INPUT;
        } catch (InputException e) {
            complain(err, e.getMessage());
            Hints.on(String.valueOf(e.getMessage())).forEach(err::println);
            return BAD_INPUT;
        } catch (IOException e) {
            complain(err, "standard output cannot be written (" + Text.reason(e) + ").");
            return FAILED;
        } catch (UncheckedIOException e) {
            complain(err, e.getMessage());
            return FAILED;
        } catch (CancellationException e) {
            return INTERRUPTED;
        } catch (OutOfMemoryError e) {
            complain(
                    err,
                    "the input needs more memory than Java's "
                            + (Runtime.getRuntime().maxMemory() >> 20)
                            + " MB. Allow more, as with JAVA_OPTS=-Xmx32g, or use fewer ranks or steps.");
            return FAILED;
        } catch (RuntimeException | Error e) {
            complain(err, "this is a bug in Rankscope, not a fault of your input. Please report it with what follows.");
            e.printStackTrace(err);
            return BUG;
        }
    }

    private static void complain(PrintStream err, @Nullable String message) {
        err.println("rankscope: " + Text.line(String.valueOf(message)));
    }

    private static void execute(Writer out, PrintStream err, String... words) throws IOException {
        Launcher launcher = new Launcher();
        CommandLine line = launcher.commandLine(words);
        ParseResult parsed = line.parseArgs(words);
        StringWriter help = new StringWriter();
        line.setOut(new PrintWriter(help));
        if (CommandLine.executeHelpRequest(parsed) != null) {
            out.write(help.toString());
            return;
        }
        Analysis command = (parsed.hasSubcommand() ? parsed.subcommand() : parsed)
                .commandSpec()
                .commandLine()
                .getCommand();
        Optional<Path> folder = launcher.folder(parsed.hasSubcommand());
        if (command.needsFolder() && folder.isEmpty()) {
            throw new InputException("This command writes a file. Give --out a folder for it.");
        }
        Answer answer = command.answer(Boolean.getBoolean("rankscope.terminal") ? new ProgressBar(err) : Progress.NONE);

        Optional<Path> page;
        try {
            page = folder.map(answer.report()::writeTo);
        } finally {
            // A long analysis is not lost because its folder was refused.
            Workers.checkInterrupted();
            answer.print(out, launcher.json);
        }
        page.ifPresent(file -> err.println("\nReport: " + Text.line(file.toString())));
    }
}
