package dev.rankscope.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.rankscope.advisor.read.Visibility;
import dev.rankscope.core.Finding;
import dev.rankscope.core.Verdict;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BindingsTest {
    private static Host ascend(String cpus) {
        return Host.builder()
                .cores(CpuSet.parse(cpus))
                .node(0, CpuSet.parse(cpus))
                .device(Device.of(0, Vendor.ASCEND).onNode(0))
                .build();
    }

    private static List<String> cpus(Plan plan) {
        return plan.table("plan")
                .rows()
                .map(row -> row.getString("role") + " " + row.getString("cpus"))
                .toList();
    }

    @Test
    void insightsExampleComesOutExactly() {
        assertThat(cpus(Bindings.on(ascend("0-31"))
                        .cores(Role.SQ_TASK, 7)
                        .cores(Role.RUNTIME, 4)
                        .dataLoaderWorkers(8)
                        .plan()))
                .containsExactly("main 0", "sq_task 1-7", "runtime 8-11", "data_loader 12-19", "system 20-31");
    }

    @Test
    void withTooFewCoresTheLowestPriorityGoesFirst() {
        Plan three = Bindings.on(ascend("0-2")).plan();
        assertThat(cpus(three)).containsExactly("main 0", "sq_task 1", "runtime 2", "data_loader 2");
        assertThat(three.findings()).singleElement().asString().contains("data_loader has no core of its own");
        assertThat(cpus(Bindings.on(ascend("0")).plan())).containsExactly("main 0");
    }

    @Test
    void aHostWithoutAcceleratorsIsSplitByNodeAndHybridMainsAreFast() {
        HostBuilder host = Host.builder()
                .node(0, CpuSet.parse("0-7"))
                .node(1, CpuSet.parse("8-15"))
                .cores(CpuSet.parse("0-3,8-11"));
        Stream.of("4-5", "6-7", "12-13", "14-15").map(CpuSet::parse).forEach(host::core);
        assertThat(Bindings.on(host.build()).processes(4).plan().ranks())
                .extracting(
                        rank -> rank.cpus(Role.MAIN) + "@" + rank.memoryNode().getAsInt())
                .containsExactly("4-5@0", "6-7@0", "12-13@1", "14-15@1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "NVIDIA|CUDA_VISIBLE_DEVICES|3,0,9,1|[3, 0]",
                "ASCEND|ASCEND_RT_VISIBLE_DEVICES|1,2, 3|[1, 2]",
                "ASCEND|ASCEND_RT_VISIBLE_DEVICES|2,1|[2]",
                "AMD|HIP_VISIBLE_DEVICES|1|[3]"
            })
    void visibleDevicesAreReadAsTheRuntimeDoes(Vendor vendor, String variable, String value, String expected) {
        List<Device> all = IntStream.range(0, 4)
                .mapToObj(index -> Device.of(index, vendor))
                .toList();
        assertThat(Lists.transform(
                        Visibility.of(all, Map.of(variable, value, "ROCR_VISIBLE_DEVICES", "2,3"), new ArrayList<>()),
                        Device::index))
                .hasToString(expected);
    }

    @Property(seed = "10", tries = 300)
    void plansAreDisjointAllowedLocalAndPassTheirOwnAudit(@ForAll long seed) {
        Random random = new Random(seed);
        int nodes = 1 + random.nextInt(4);
        int cores = 2 + random.nextInt(30);
        int siblings = 1 << random.nextInt(3);
        HostBuilder builder = Host.builder();
        List<CpuSet> allowed = new ArrayList<>();
        for (int core = 0; core < nodes * cores; core++) {
            int first = core;
            CpuSet cpus = CpuSet.of(IntStream.range(0, siblings)
                    .map(sibling -> first + sibling * nodes * cores)
                    .toArray());
            builder.core(cpus).node(2 * (core / cores), cpus);
            allowed.add(core % cores == 0 || random.nextInt(5) > 0 ? cpus : CpuSet.NONE);
        }
        Vendor vendor = List.of(Vendor.values()).get(random.nextInt(3));
        IntStream.rangeClosed(0, random.nextInt(8))
                .forEach(index -> builder.device(Device.of(index, vendor).onNode(2 * random.nextInt(nodes))));
        Host host = builder.allow(CpuSet.union(allowed)).build();
        Plan plan = Bindings.on(host).plan();

        List<CpuSet> shares = plan.ranks().stream()
                .map(rank -> CpuSet.union(rank.cpus().values()))
                .toList();
        assertThat(host.allowed().containsAll(CpuSet.union(shares).or(plan.system()))
                        && !plan.system().intersects(CpuSet.union(shares)))
                .isTrue();
        if (CpuSet.union(allowed).size() / siblings >= shares.size()) {
            assertThat(shares.stream().mapToInt(CpuSet::size).sum())
                    .isEqualTo(CpuSet.union(shares).size());
        }
        for (RankBinding rank : plan.ranks()) {
            Device device = rank.device().orElseThrow();
            if (device.localCpus().and(host.allowed()).size() / siblings
                    >= host.devices().stream()
                            .filter(other -> other.node().equals(device.node()))
                            .count()) {
                assertThat(device.localCpus().containsAll(rank.cpus(Role.MAIN).or(rank.cpus(Role.RUNTIME))))
                        .isTrue();
                assertThat(rank.memoryNode()).isEqualTo(device.node());
            }
            int pid = 100 * (rank.rank() + 1);
            builder.thread(new HostThread(pid, pid, "python", device.index(), -1, rank.cpus(Role.MAIN)))
                    .thread(new HostThread(pid, pid + 1, "acl_thread", device.index(), -1, rank.cpus(Role.RUNTIME)))
                    .thread(new HostThread(
                            pid + 2, pid + 2, "pt_data_worker", device.index(), -1, rank.cpus(Role.DATA_LOADER)));
            if (vendor == Vendor.ASCEND) {
                builder.thread(new HostThread(
                        pid + 3, pid + 3, "dev" + device.index() + "_sq_task", -1, -1, rank.cpus(Role.SQ_TASK)));
            }
        }
        assertThat(Bindings.on(builder.build()).audit().verdict())
                .contains(plan.findings().isEmpty() ? Verdict.HEALTHY : Verdict.PROBLEMS);
    }

    @Test
    void theAuditNamesEachFault() {
        CpuSet one = CpuSet.of(3);
        Host host = Host.builder()
                .cores(CpuSet.parse("0-31"))
                .node(0, CpuSet.parse("0-31"))
                .device(Device.of(0, Vendor.ASCEND).onNode(0))
                .device(Device.of(1, Vendor.ASCEND).onNode(0))
                .thread(new HostThread(10, 10, "python", 0, -1, one))
                .thread(new HostThread(10, 11, "acl_thread", 0, -1, one))
                .thread(new HostThread(20, 20, "python", 1, -1, CpuSet.of(9)))
                .thread(new HostThread(20, 21, "acl_thread", 1, -1, CpuSet.of(3, 5)))
                .thread(new HostThread(7, 7, "dev0_sq_task", -1, -1, CpuSet.of(5)))
                .thread(new HostThread(8, 8, "dev1_sq", -1, -1, CpuSet.parse("0-31")))
                .build();
        Audit audit = Bindings.on(host).audit();
        assertThat(audit.findings())
                .extracting(Finding::kind)
                .containsOnly(
                        "main-core-shared", "single-cpu", "sq-task-crowded", "sq-task-unbound", "overlapping-ranks");
        assertThat(audit.findings("sq-task-unbound").get(0).remedy()).isEqualTo("taskset -cp 17-18 8");
        assertThat(Bindings.on(ascend("0-31")).audit().verdict()).contains(Verdict.INCONCLUSIVE);
    }

    @Test
    void exportsAndTheDocumentKeepNamesAsText() {
        HostBuilder builder = Host.builder()
                .node(1, CpuSet.parse("0-5,64-69"))
                .device(Device.of(0, Vendor.NVIDIA).onNode(1))
                .thread(new HostThread(9, 9, "a\nrm -rf $HOME", -1, -1, CpuSet.of(0)));
        IntStream.range(0, 6).forEach(core -> builder.core(CpuSet.of(core, core + 64)));
        Plan plan = Bindings.on(builder.build()).dataLoaderWorkers(2).plan();
        assertThat(plan.export(Export.SCRIPT).lines()).contains("  move 9 - 9 0,64 0  # 9 (a?rm -rf $HOME)");
        assertThat(plan.export(Export.CPU_AFFINITY_CONF)).isEqualTo("export CPU_AFFINITY_CONF=2,npu0:0-4\n");
        assertThat(plan.export(Export.SLURM))
                .isEqualTo("--cpu-bind=mask_cpu:0x1f000000000000001f --mem-bind=map_mem:1\n");
        assertThat(plan.export(Export.DOCKER)).isEqualTo("--cpuset-cpus=0-4,64-68 --cpuset-mems=1\n");
        assertThat(plan.export(Export.TORCHRUN)).contains("0) cpus=0-4,64-68 memory=--membind=1 ;;");
        Suggestion suggestion = plan.suggestion()
                .clock(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC))
                .numaHint("<b>mine</b>");
        assertThat(suggestion.toMarkdown())
                .contains(
                        "1970-01-01 00:00",
                        "    taskset -cp 0,64 9",
                        "\\<b\\>mine",
                        "| 0 | 0 | main | 0,64 | 1 |",
                        "- [x] Each main")
                .doesNotContain("null");
        assertThat(suggestion.language(Suggestion.Language.CHINESE).toMarkdown())
                .contains("## 检查清单")
                .doesNotContain("null");
        assertThat(Bindings.on(ascend("0-31")).plan().suggestion().toMarkdown())
                .contains("${RANK0_SQ_TASK_TIDS?}")
                .doesNotContain("[x]");
    }
}
