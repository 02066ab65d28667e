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
import java.util.stream.Collectors;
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

    @Option(
            names = "--trainer",
            paramLabel = "PID",
            split = ",",
            description = "A process to take for a rank as it is, where --pid cannot tell. It can be repeated.")
    List<Integer> trainers = new ArrayList<>();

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
        for (int pid : trainers) {
            host = host.withTrainer(pid);
        }
        Bindings query = Analysis.with(Bindings.on(host), "--workers", workers, Bindings::dataLoaderWorkers);
        query = Analysis.with(query, "--processes", processes, Bindings::processes);
        Plan plan = query.plan();
        Report report = Report.of(
                        host.threads().isEmpty() && pids.isEmpty()
                                ? plan
                                : query.audit().and(plan))
                .title("CPU binding")
                .attach(
                        "suggestion.md",
                        out -> out.write(plan.suggestion().language(language).toMarkdown()));
        report = report.attach("torchrun.sh", out -> out.write(plan.export(Export.TORCHRUN)))
                .attach(
                        "launch.txt",
                        out -> out.write(plan.table("launch")
                                .rows()
                                .map(row -> row.getString("line") + "\n")
                                .collect(Collectors.joining())));
        if (!host.threads().isEmpty() && plan.whyNoScript().isEmpty()) {
            report = report.attach("bind.sh", out -> out.write(plan.export(Export.SCRIPT)));
        }
        Export form = export;
        if (form == null) {
            return Answer.of(report, "plan");
        }
        String exported = plan.export(form);
        return new Answer(report, () -> exported);
    }
}
