package dev.rankscope.advisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Lists;
import dev.rankscope.core.Finding;
import dev.rankscope.core.Verdict;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Starts real process trees, audits them, runs the script, and audits again. */
class LiveJobTest {
    /** A trainer with the threads that its arguments name. It ends after a minute. */
    private static final String TRAINER = """
            class Trainer {
                public static void main(String[] names) throws Exception {
                    for (String name : names) {
                        java.util.concurrent.CountDownLatch named = new java.util.concurrent.CountDownLatch(1);
                        Thread thread = new Thread(() -> { named.countDown(); while (true) java.util.concurrent.locks.LockSupport.park(); }, name);
                        thread.setDaemon(true);
                        thread.start();
                        named.await();
                    }
                    System.out.println(ProcessHandle.current().pid());
                    Thread.sleep(60_000);
                }
            }
            """;

    @TempDir
    static Path folder;

    private final List<Process> started = new ArrayList<>();
    private final List<Long> trainers = new ArrayList<>();

    @BeforeAll
    static void compile() throws IOException {
        assumeTrue(
                Files.isExecutable(Path.of("/usr/bin/taskset"))
                        && Host.current().allowed().equals(Host.current().online())
                        && Host.current().cores().size() > 1,
                "needs Linux, taskset and two cores");
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                Files.writeString(folder.resolve("Trainer.java"), TRAINER)
                                        .toString()))
                .isZero();
    }

    @AfterEach
    void stop() {
        started.forEach(process -> {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        });
    }

    /** In the commands, {@code $T} is a trainer. */
    private long start(int count, String commands) throws IOException {
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", commands).directory(folder.toFile());
        shell.environment()
                .put(
                        "T",
                        Path.of(System.getProperty("java.home"), "bin", "java")
                                + " -Xint -XX:+UseSerialGC -XX:-UsePerfData -cp . Trainer");
        Process process = shell.start();
        started.add(process);
        BufferedReader out = process.inputReader();
        for (int i = 0; i < count; i++) {
            trainers.add(Long.valueOf(out.readLine()));
        }
        return process.pid();
    }

    private static Audit audit(long pid) {
        return Bindings.on(Host.current()).dataLoaderWorkers(0).audit(pid);
    }

    private static List<Long> mains(Audit audit) {
        return audit.table("threads")
                .rows()
                .filter(row -> row.getString("role").equals("main"))
                .map(row -> row.getLong("tid"))
                .toList();
    }

    private static int run(String script, String... arguments) throws Exception {
        List<String> command = Lists.newArrayList(
                "sh", Files.writeString(folder.resolve("bind.sh"), script).toString());
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "exec $T",
                "$T; true",
                "LOCAL_RANK=0 sh -c '$T pt_autograd_0; true' & wait",
                "SLURM_LOCALID=0 $T & wait"
            })
    void theScriptBindsTheTrainerAndCanBeUndone(String tree) throws Exception {
        long root = start(1, tree);
        Audit before = audit(root);
        assertThat(mains(before)).isEqualTo(trainers);
        assertThat(before.findings()).isNotEmpty();
        String script = before.plan().export(Export.SCRIPT);
        assertThat(run(script)).isZero();
        assertThat(audit(root).findings()).isEmpty();
        assertThat(audit(root).table("threads").rows())
                .hasSizeGreaterThan(3)
                .allMatch(thread -> thread.getString("cpus").equals(thread.getString("planned")));
        // The script of the second audit takes the place of the first.
        assertThat(run(audit(root).plan().export(Export.SCRIPT), "undo")).isZero();
        assertThat(audit(root).table("threads")).isEqualTo(before.table("threads"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "for r in 0 1; do LOCAL_RANK=$r sh -c '$T pt_nccl_watchdg; true' & done; wait",
                "for r in 0 1; do SLURM_LOCALID=$r $T & done; wait",
                "$T pt_autograd_0 & $T pt_autograd_0 & wait"
            })
    void twoRanksAreFoundAndNeverLeftWorse(String tree) throws Exception {
        long root = start(2, tree);
        Audit before = audit(root);
        assertThat(mains(before)).containsExactlyInAnyOrderElementsOf(trainers);
        assertThat(before.findings()).map(Finding::kind).containsExactly("unbound");
        if (before.plan().whyNoScript().isPresent()) {
            assertThat(Host.current().online().size()).isLessThan(4);
            assertThat(before.findings().get(0).remedy()).startsWith("Leave the threads");
        } else {
            assertThat(run(before.plan().export(Export.SCRIPT))).isZero();
            assertThat(audit(root).findings()).map(Finding::kind).isSubsetOf("main-core-shared");
        }
    }

    @Test
    void withoutEvidenceNothingIsOfferedUntilTheTrainersAreNamed() throws Exception {
        Audit unsure = audit(start(2, "$T & $T & wait"));
        assertThat(unsure.verdict()).contains(Verdict.INCONCLUSIVE);
        assertThatThrownBy(() -> unsure.plan().export(Export.SCRIPT)).hasMessageContaining("nothing shows which");
        assertThat(mains(Bindings.on(Host.current().withProcess(trainers.get(0).intValue()))
                        .audit(trainers.get(1))))
                .isEqualTo(trainers);
    }

    @Test
    void theScriptLeavesAnotherProcessWithTheSameIdAlone() throws Exception {
        long root = start(1, "exec $T");
        Audit before = audit(root);
        assertThat(run(before.plan().export(Export.SCRIPT).replaceAll("(move|need) (\\d+) \\d+", "$1 $2 1")))
                .isEqualTo(1);
        assertThat(audit(root).table("threads")).isEqualTo(before.table("threads"));
    }

    @Test
    void aFailureHalfwayMovesTheOthersBack() throws Exception {
        long root = start(1, "exec $T");
        Audit before = audit(root);
        assertThat(run(before.plan()
                        .export(Export.SCRIPT)
                        .replaceAll("(move \\d+ \\d+ " + root + ") \\S+", "$1 60000")))
                .isEqualTo(1);
        assertThat(audit(root).table("threads")).isEqualTo(before.table("threads"));
    }

    @Test
    void theWrapperStartsTheJobWithoutNumactl() throws Exception {
        Path wrapper = Files.writeString(
                folder.resolve("wrapper.sh"),
                Bindings.on(Host.current()).processes(1).plan().export(Export.TORCHRUN));
        assertThat(new ProcessBuilder(
                                "env",
                                "PATH=/nowhere",
                                "LOCAL_RANK=0",
                                "/bin/sh",
                                wrapper.toString(),
                                "/bin/sh",
                                "-c",
                                "exit 7")
                        .start()
                        .waitFor())
                .isEqualTo(7);
    }

    @Test
    void oneRankIsAuditedWithTheOthersOfItsLauncher() throws Exception {
        start(2, "for r in 0 1; do SLURM_LOCALID=$r $T & done; wait");
        assertThat(mains(audit(trainers.get(0)))).containsExactlyInAnyOrderElementsOf(trainers);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$T cuda-EvtHandlr & $T pt_autograd_0 & wait",
                "$T cuda-EvtHandlr & exec $T pt_gloo_runloop",
                "export LOCAL_RANK=0; $T spawned & exec $T"
            })
    void evidenceThatPointsBothWaysIsDoubt(String tree) throws Exception {
        assertThat(audit(start(2, tree)).verdict()).contains(Verdict.INCONCLUSIVE);
    }

    @Test
    void aThreadIsNotTakenForAProcess() throws Exception {
        long root = start(1, "exec $T");
        long thread = audit(root)
                .table("threads")
                .rows()
                .map(row -> row.getLong("tid"))
                .filter(tid -> tid != root)
                .iterator()
                .next();
        assertThatThrownBy(() -> audit(thread)).hasMessageContaining("is a thread of process " + root);
    }
}
