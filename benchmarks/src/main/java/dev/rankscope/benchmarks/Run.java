package dev.rankscope.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * What a process took and printed.
 *
 * @param megabytes the peak resident memory of the largest process that it started, as Linux reports it
 */
record Run(double seconds, long megabytes, String output) {

    static Run of(List<String> command, String javaOptions) throws IOException, InterruptedException {
        Path log = Files.createTempFile("rankscope", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().put("JAVA_OPTS", javaOptions);
        long start = System.nanoTime();
        Process process = builder.start();
        long peak = 0;
        List<ProcessHandle> family = List.of();
        for (int poll = 0; !process.waitFor(100, TimeUnit.MILLISECONDS); poll++) {
            // Finding descendants reads all of /proc, which takes CPU time from what is measured.
            if (poll % 20 == 2) {
                family = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                        .toList();
            }
            for (ProcessHandle member : family) {
                peak = Math.max(peak, peakKilobytes(member));
            }
        }
        Run run = new Run((System.nanoTime() - start) / 1e9, peak / 1024, new String(Files.readAllBytes(log), UTF_8));
        Files.delete(log);
        checkState(process.exitValue() == 0, "%s failed: %s", command, run.output);
        return run;
    }

    private static long peakKilobytes(ProcessHandle process) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("VmHWM"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException e) {
            return 0; // It has just ended.
        }
    }

    static Run median(List<Run> runs) {
        return runs.stream()
                .sorted(Comparator.comparingDouble(Run::seconds))
                .toList()
                .get(runs.size() / 2);
    }
}
