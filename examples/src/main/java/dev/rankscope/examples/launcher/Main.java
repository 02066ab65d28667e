package dev.rankscope.examples.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankscope.core.InputException;
import dev.rankscope.core.Progress;
import dev.rankscope.core.internal.Text;
import dev.rankscope.report.Report;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Optional;

/** The entry point behind {@code ./rankscope}. */
public final class Main {
    private static final String USAGE = """
            ./rankscope                     diagnose a bundled profile and write its report
            ./rankscope diagnose PATH       which rank is slow, why, and what that costs
                --baseline PATH  --steps FIRST-LAST
            ./rankscope microbatches PATH   tasks, forward and backward passes, bubbles
                --backend NAME  --tasks RLMstxConfig.json
            ./rankscope schedule LOG        replay a job log under queue policies
                --policy A,B  --until SECONDS
            ./rankscope tune LOG            search priority weights
                --metric NAME  --seed N
              Both also take: --capacity N  --gpus  --from DATE  --to DATE  --dates day-first|month-first
                --columns submit=NAME,cores=NAME  --header A,B,C  --delimiter TEXT
            ./rankscope bind [FILE...]      plan CPU binding, and audit it where threads are given
                --pid PID  --workers N  --processes N  --language english|chinese
                --export script|numactl|numactl-cpus|cpu-affinity-conf|slurm|docker|torchrun
            ./rankscope shell               JShell with every module imported

            --out DIR   write report.html and a CSV file for each table
            --json      print the result as JSON
            """;

    private Main() {}

    /** Exits with 0 whatever the verdict, with 2 on bad input, and with 1 when memory runs out. */
    public static void main(String[] args) {
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8);
        System.exit(run(out, new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8), args));
    }

    static int run(PrintStream out, PrintStream err, String... words) {
        try {
            Arguments arguments = new Arguments(words);
            if (arguments.has("--help") || arguments.command.equals("help")) {
                out.print(USAGE);
                return 0;
            }
            Commands.Answer answer = new Commands(
                            arguments, Boolean.getBoolean("rankscope.terminal") ? new ProgressBar(err) : Progress.NONE)
                    .run();
            Report report = Report.of(answer.result()).title(answer.title());
            if (arguments.has("--json")) {
                report.writeJson(new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16));
                out.println();
            } else {
                out.print(answer.text()
                        .orElseGet(() -> report.toText(answer.shownTables().toArray(String[]::new))));
            }
            arguments
                    .text("--out")
                    .or(() -> Optional.of("rankscope-report").filter(folder -> arguments.command.isEmpty()))
                    .ifPresent(folder -> err.println("\nReport: " + report.writeTo(folder)));
            return 0;
        } catch (InputException | IllegalArgumentException | UncheckedIOException e) {
            err.println("rankscope: " + Text.printable(String.valueOf(e.getMessage())));
            return 2;
        } catch (OutOfMemoryError e) {
            err.println("rankscope: the input needs more memory than Java's "
                    + (Runtime.getRuntime().maxMemory() >> 20)
                    + " MB. Allow more, as with JAVA_OPTS=-Xmx32g, or use fewer ranks or steps.");
            return 1;
        } finally {
            out.flush();
        }
    }
}
