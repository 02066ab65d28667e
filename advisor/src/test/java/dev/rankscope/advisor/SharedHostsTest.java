package dev.rankscope.advisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Lists;
import dev.rankscope.core.internal.Tree;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.jr.ob.JSON;

class SharedHostsTest {
    @TempDir
    Path unpacked;

    private static Path data(String name) {
        Path found = Path.of(System.getProperty("rankscope.root"), "..", "shared", "data", name);
        assumeTrue(Files.exists(found), "../shared is absent");
        return found;
    }

    private static Host ours(String name, String... files) {
        return Host.of(
                Arrays.stream(files).map(data("ours/hosts/" + name)::resolve).toList());
    }

    @TestFactory
    Stream<DynamicTest> everyMachineIsReadAsExpected() {
        return Arrays.stream(data("public/hosts").toFile().listFiles(File::isDirectory))
                .sorted()
                .map(folder -> DynamicTest.dynamicTest(folder.getName(), () -> {
                    Tree want = new Tree(JSON.std.anyFrom(new File(folder, "expected.json")));
                    List<Path> inputs = new ArrayList<>();
                    for (Tree input : want.get("inputs").items()) {
                        Path file = folder.toPath().resolve(input.text());
                        if (input.text().contains(".tar.")) {
                            assertThat(new ProcessBuilder("tar", "xf", file.toString(), "-C", unpacked.toString())
                                            .start()
                                            .waitFor())
                                    .isZero();
                            file = unpacked.resolve(want.get("archive_root").text());
                        }
                        inputs.add(file);
                        if (want.get("archive_root").exists()) {
                            check(Host.of(List.of(file)), want, input.text().matches("sysfs.*|lscpu-[pe].*"));
                        }
                    }
                    check(Host.of(inputs), want, true);
                }));
    }

    private static void check(Host host, Tree want, boolean hasCores) {
        if (hasCores && want.get("cores").exists()) {
            assertThat(Lists.transform(host.cores(), CpuSet::toString))
                    .containsExactlyInAnyOrderElementsOf(
                            Lists.transform(want.get("cores").items(), Tree::text));
        }
        assertThat(host.online().size())
                .isEqualTo(want.get("counts").get("logical_cpus").integer(0));
        assertThat(Lists.transform(host.nodes(), node -> node.id() + ":" + node.cpus()))
                .isEqualTo(Lists.transform(
                        want.get("numa_nodes").items(),
                        node -> node.get("id").text() + ":" + node.get("cpus").text()));
        same(host.allowed(), want.get("allowed_cpus"));
        same(host.allowedNodes(), want.get("allowed_mems"));
        want.get("cpu_kinds_slowest_first").items().stream()
                .filter(any -> hasCores)
                .findFirst()
                .ifPresent(slow -> same(host.efficiencyCpus(), slow));
        List<Tree> devices = want.get("accelerators").items();
        assertThat(host.devices()).hasSameSizeAs(devices);
        for (int i = 0; i < devices.size(); i++) {
            Device device = host.devices().get(i);
            same(device.index(), devices.get(i).get("index"));
            same(device.pci().orElse(""), devices.get(i).get("pci"));
            same(device.localCpus(), devices.get(i).get("local_cpus"));
            devices.get(i)
                    .get("numa_nodes")
                    .items()
                    .forEach(node -> same(device.node().orElse(-1), node));
        }
    }

    private static void same(Object got, Tree want) {
        if (want.exists()) {
            assertThat(got).hasToString(want.text());
        }
    }

    @Test
    void theAuditCaseGivesItsFourFindings() {
        assertThat(Bindings.on(ours("audit-smt-siblings", "lscpu-p.txt", "affinity.csv"))
                        .audit()
                        .findings())
                .extracting(finding -> finding.kind() + finding.details().get("tids"))
                .containsExactlyInAnyOrder(
                        "main-core-shared[4100, 4131]",
                        "main-core-shared[4200, 812]",
                        "remote-node[4132]",
                        "dataloader-not-isolated[4310]");
    }

    @Test
    void jobsThatArePlannedApartDoNotCollide() {
        assertThat(Stream.of("env-a.txt", "env-b.txt")
                        .map(env -> Bindings.on(
                                        ours("shared-range-chinese-lscpu", "lscpu.txt", "npu-smi-topo.txt", env))
                                .plan()
                                .ranks()
                                .get(0)))
                .extracting(rank -> CpuSet.union(rank.cpus().values()) + "@"
                        + rank.memoryNode().getAsInt())
                .containsExactly("32-39@2", "40-47@2");
    }

    @Test
    void cpusetsAndGpuMemoryNodesAreRespected() {
        assertThat(Bindings.on(ours(
                                "cpuset-and-reordered-gpus",
                                "lscpu-p.txt",
                                "nvidia-smi-topo.txt",
                                "proc-status.txt",
                                "env.txt"))
                        .plan()
                        .ranks())
                .extracting(rank -> rank.device().orElseThrow().index() + ":" + rank.processCpus() + "@"
                        + rank.memoryNode().getAsInt())
                .containsExactly("3:20-22,52-54@1", "0:8-11,40-43@0");
        assertThat(Bindings.on(ours("gpu-memory-nodes", "numactl-H.txt", "lscpu-p.txt", "nvidia-smi-topo.txt"))
                        .plan()
                        .ranks())
                .extracting(rank -> rank.memoryNode().getAsInt())
                .containsExactly(0, 1);
    }
}
