package dev.rankscope.advisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MoreHostsTest {
    /** Sixteen cores on two nodes. */
    private static final String LSCPU = "# CPU,Core,Socket,Node\n"
            + IntStream.range(0, 16)
                    .mapToObj(cpu -> cpu + "," + cpu + "," + cpu / 8 + "," + cpu / 8 + "\n")
                    .collect(Collectors.joining());

    @TempDir
    Path root;

    private void file(String name, String text) throws IOException {
        MoreFiles.createParentDirectories(root.resolve(name));
        Files.writeString(root.resolve(name), text);
    }

    private Host tree() throws IOException {
        file("sys/devices/system/cpu/online", "0-15");
        file("sys/devices/system/node/node0/cpulist", "0-7");
        file("sys/devices/system/node/node1/cpulist", "8-15");
        return Host.ofTree(root);
    }

    private void process(int pid, int parent, String variables, String... threads) throws IOException {
        file("proc/" + pid + "/status", "PPid: " + parent);
        file("proc/" + pid + "/environ", "A=b\0" + variables);
        for (int i = 0; i < threads.length; i++) {
            file("proc/" + pid + "/task/" + (pid + i) + "/comm", threads[i]);
            file("proc/" + pid + "/task/" + (pid + i) + "/status", "Cpus_allowed_list: 0-15");
        }
    }

    private static List<String> mains(Host host) {
        return host.threads().stream()
                .filter(thread -> thread.role() == Role.MAIN)
                .map(thread -> thread.pid() + " as " + thread.localRank().orElse(-1))
                .toList();
    }

    private static List<Integer> nodes(Host host) {
        return Lists.transform(
                Bindings.on(host).plan().ranks(), rank -> rank.memoryNode().getAsInt());
    }

    @Test
    void torchrunUnderSrunHasItsOwnLocalRanks() throws IOException {
        process(100, 1, "SLURM_LOCALID=0", "python");
        process(200, 100, "SLURM_LOCALID=0\0LOCAL_RANK=1", "python");
        process(300, 100, "SLURM_LOCALID=0\0LOCAL_RANK=0", "python");
        process(400, 300, "SLURM_LOCALID=0\0LOCAL_RANK=0", "python");
        assertThat(mains(tree().withProcess(100))).containsExactly("200 as 1", "300 as 0");
    }

    @Test
    void aLauncherThatTrainsIsRankZero() throws IOException {
        process(100, 1, "", "python", "pt_nccl_watchdg");
        process(200, 100, "LOCAL_RANK=1", "python", "pt_nccl_watchdg");
        assertThat(mains(tree().withProcess(100))).containsExactly("100 as 0", "200 as 1");
    }

    @Test
    void anOpenDeviceShowsTheTrainersAndOtherwiseTheCallerMust() throws IOException {
        process(100, 1, "", "python");
        process(200, 100, "", "python");
        process(300, 100, "", "python");
        assertThat(Bindings.on(tree()).audit(100).summary()).contains("are ranks or data workers");
        assertThat(mains(tree().withTrainer(100))).containsExactly("100 as -1");
        for (int pid : List.of(200, 300)) {
            Files.createSymbolicLink(
                    Files.createDirectory(root.resolve("proc/" + pid + "/fd")).resolve("5"), Path.of("/dev/nvidia0"));
        }
        assertThat(mains(tree().withProcess(100))).containsExactly("200 as 0", "300 as 1");
    }

    @Test
    void aLegacyCpusetLimitsThePlan() throws IOException {
        file("proc/mounts", "none /dev/cpuset cpuset rw 0 0");
        file("proc/self/cpuset", "/job");
        file("dev/cpuset/job/cpus", "4-7");
        assertThat(tree().allowed()).hasToString("4-7");
    }

    @Test
    void aBlankAffinityDoesNotShiftTheColumns() {
        assertThat(nodes(Host.ofText(
                        LSCPU,
                        "GPU0 GPU1 CPU Affinity NUMA Affinity GPU NUMA ID\nGPU0 X SYS 0-7 0 N/A\nGPU1 SYS X  1 N/A")))
                .containsExactly(0, 1);
    }

    @Test
    void aMigSliceIsWhereItsGpuIs() {
        assertThat(nodes(Host.ofText(
                        LSCPU,
                        "GPU0 X SYS 0-7\nGPU1 SYS X 8-15",
                        "GPU 0: A (UUID: GPU-a)\nGPU 1: A (UUID: GPU-b)\n  MIG 1g Device 0: (UUID: MIG-c)",
                        "CUDA_VISIBLE_DEVICES=MIG-c")))
                .containsExactly(1);
    }

    @Test
    void npuRowsMayBeCards() {
        assertThat(nodes(Host.ofText(
                        LSCPU,
                        "NPU4 X HCCS 8-15\nNPU6 HCCS X 0-7",
                        "NPU ID  Chip ID  Chip Logic ID  Chip Name\n4 0 0 Ascend\n6 0 1 Ascend")))
                .containsExactly(1, 0);
    }

    @Test
    void amdPartitionsAreNumberedAsTheirRuntimeDoes() throws IOException {
        assertThat(nodes(Host.ofText("""
                <topology><object type="Package" cpuset="0x3"><object type="NUMANode" os_index="5"/><object type="PU" os_index="0"/><object type="PU" os_index="1"/>
                <object type="PCIDev" pci_busid="0000:02:00.0" pci_type="1200 [1002:74a0]"><object type="OSDev" name="rsmi0"/><object type="OSDev" name="rsmi1"/></object></object></topology>"""))).containsExactly(5, 5);
        for (int gpu = 0; gpu < 2; gpu++) {
            for (Map.Entry<String, String> entry : Map.of(
                            "vendor", "0x1002", "class", "0x120000", "numa_node", "" + gpu)
                    .entrySet()) {
                file("sys/bus/pci/devices/0000:0" + (gpu + 1) + ":00.0/" + entry.getKey(), entry.getValue());
            }
            for (int part = 0; part < 2; part++) {
                file(
                        "sys/class/kfd/kfd/topology/nodes/" + (2 * gpu + part) + "/properties",
                        "simd_count 8\nlocation_id " + (256 * (2 - gpu) + part));
            }
        }
        assertThat(nodes(tree())).containsExactly(1, 1, 0, 0);
    }

    @Test
    void whatIsUnknownIsSaidWithoutAskingForWhatWasGiven() {
        assertThat(Bindings.on(Host.ofText(LSCPU, "GPU0 X SYS N/A\nGPU1 SYS X N/A"))
                        .plan()
                        .warnings())
                .anySatisfy(warning -> assertThat(warning)
                        .contains("locality is unknown", "lstopo")
                        .doesNotContain("nvidia-smi"));
        assertThat(Bindings.on(Host.ofText("# CPU,Core\n0,0\n1,1")).plan().warnings())
                .anyMatch(warning -> warning.contains("NUMA nodes are unknown"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"3,x,0,0", "three,3,0,0"})
    void aBadRowIsNamedByItsLine(String row) {
        assertThatThrownBy(() -> Host.ofText("\n" + LSCPU.replace("\n3,3,0,0", "\n" + row)))
                .hasMessageContaining("line 6, '" + row + "'");
    }

    @Test
    void loadersUseAnIdleNodeWhenTheirOwnIsTooSmall() {
        Plan plan = Bindings.on(Host.ofText(LSCPU, "GPU0 X SYS 0-7\nGPU1 SYS X 0-7"))
                .dataLoaderWorkers(3)
                .plan();
        assertThat(plan.ranks())
                .map(rank -> rank.cpus(Role.DATA_LOADER).toString())
                .containsExactly("8-10", "11-13");
        assertThat(plan.warnings()).isEmpty();
        assertThat(plan.export(Export.NUMACTL_CPUS)).contains("physcpubind=0-3 ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x1,1,0,0", "1,,0,0"})
    void aDamagedRowDoesNotDropItsCpu(String row) {
        assertThatThrownBy(() -> Host.ofText("# CPU,Core,Socket,Node\n0,0,0,0\n" + row))
                .hasMessageContaining(row);
    }
}
