package dev.rankscope.examples.launcher;

import dev.rankscope.advisor.Bindings;
import dev.rankscope.advisor.Export;
import dev.rankscope.advisor.Host;
import dev.rankscope.advisor.Plan;
import dev.rankscope.advisor.Suggestion;
import dev.rankscope.core.Progress;
import dev.rankscope.report.Report;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "bind", description = "Plans CPU binding, and audits it where threads are given.", sortOptions = false)
final class BindCommand implements Analysis {
    @Parameters(
            paramLabel = "FILE",
            description = "Descriptions of a host, such as the output of lscpu -p. Without any, this machine is read.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "--pid",
            paramLabel = "PID",
            split = ",",
            description = "A running rank or launcher to audit, with its descendants. It can be repeated.")
    List<Integer> pids = new ArrayList<>();

    @Option(names = "--workers", paramLabel = "N", description = "Data loader workers for each rank; 4 by default.")
    @Nullable
    Integer workers;

    @Option(
            names = "--processes",
            paramLabel = "N",
            description = "The number of ranks; by default one for each device.")
    @Nullable
    Integer processes;

    @Option(
            names = "--export",
            paramLabel = "FORM",
            description =
                    "Prints the plan as script, numactl, numactl-cpus, cpu-affinity-conf, slurm, docker or torchrun.")
    @Nullable
    Export export;

    @Option(names = "--language", paramLabel = "NAME", description = "english or chinese, for suggestion.md.")
    Suggestion.Language language = Suggestion.Language.ENGLISH;

    @Override
    public Answer answer(Progress progress) {
        Host host = files.isEmpty() ? Host.current() : Host.of(files);
        for (int pid : pids) {
            host = host.withProcess(pid);
        }
        Bindings query = Analysis.with(Bindings.on(host), "--workers", workers, Bindings::dataLoaderWorkers);
        query = Analysis.with(query, "--processes", processes, Bindings::processes);
        Plan plan = query.plan();
        Report report = Report.of(
                        host.threads().isEmpty() ? plan : query.audit().and(plan))
                .title("CPU binding")
                .attach(
                        "suggestion.md",
                        out -> out.write(plan.suggestion().language(language).toMarkdown()));
        Export form = export;
        return form == null ? Answer.of(report, "plan") : new Answer(report, () -> plan.export(form));
    }
}
