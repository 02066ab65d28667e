package dev.rankscope.advisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.Finding;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DescriptionsTest {
    @TempDir
    Path folder;

    private Host host(String... texts) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String text : texts) {
            files.add(Files.writeString(folder.resolve("file" + files.size()), text));
        }
        return Host.of(files);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "# CPU,Core,Socket,Node\r\n0,0,0,0\r\n1,0,1,3\r\n2,0,0,0\r\n",
                "$ lscpu -e\nCPU NODE SOCKET CORE ONLINE\n0 0 0 0 yes\n1 3 1 1 yes\n2 0 0 0 yes\n3 - - - no\n",
                "{\"cpus\": [{\"cpu\": 0, \"node\": 0, \"core\": 0}, {\"cpu\": 1, \"node\": 3, \"core\": 1}, {\"cpu\": 2, \"node\": 0, \"core\": 0}, {\"cpu\": 3, \"core\": -}]}",
                "<!DOCTYPE topology SYSTEM \"absent.dtd\"><topology><object type=\"NUMANode\" os_index=\"0\" cpuset=\"0x5\"><object type=\"Core\" cpuset=\"0x5\"><object type=\"PU\" os_index=\"0\"/>"
                        + "<object type=\"PU\" os_index=\"2\"/></object></object><object type=\"NUMANode\" os_index=\"3\" cpuset=\",0x2\"><object type=\"PU\" os_index=\"1\"/></object></topology>"
            })
    void oneMachineInEveryForm(String text) throws IOException {
        Host host = host(
                text,
                "GPU0 GPU1 CPU Affinity\nGPU0 X SYS 1 3 N/A\nGPU1 SYS X N/A N/A\n",
                "SECRET=1\0CUDA_VISIBLE_DEVICES=0\0");
        assertThat(host.cores()).hasToString("[0,2, 1]");
        assertThat(host.nodes())
                .extracting(node -> node.id() + ":" + node.cpus())
                .containsExactly("0:0,2", "3:1");
        assertThat(host.devices()).extracting(Device::node).containsExactly(OptionalInt.of(3), OptionalInt.empty());
        assertThat(host.facts.environment).containsOnlyKeys("CUDA_VISIBLE_DEVICES");
    }

    @Test
    void anExternalEntityIsNeverLoaded() throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "<object type=\"PU\" os_index=\"0\"/>");
        assertThatThrownBy(() -> host(
                        "<!DOCTYPE topology [<!ENTITY x SYSTEM \"" + secret.toUri() + "\">]><topology>&x;</topology>"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("not valid XML");
    }

    @Test
    void aDeviceNearCpusThatAreInNoCoreStillGetsAPlan() throws IOException {
        Host host = host("# CPU,Core\n0,0\nOn-line CPU(s) list: 0-3\nGPU0 X SYS 2\nGPU1 SYS X 2\n");
        assertThat(Bindings.on(host).plan().findings())
                .extracting(Finding::kind)
                .contains("too-few-cores");
    }

    @Test
    void whatIsMissingIsNamed() throws IOException {
        Host summary = host("On-line CPU(s) list: 0-\n    3\nThread(s) per core: 2\nNUMA node0 CPU(s): 0-3\n");
        assertThat(summary.online()).hasToString("0-3");
        assertThatThrownBy(() -> Bindings.on(summary).plan())
                .isInstanceOf(InputException.class)
                .hasMessageContaining("lscpu -p");
        assertThatThrownBy(() -> host("hello")).hasMessageContainingAll("file0", "lscpu -p");
    }

    @Test
    void aNodeWithoutMemoryUsesTheNearest() throws IOException {
        Host host = host(
                "# CPU,Core\n0,0\n1,1\n",
                "node 0 cpus:\nnode 0 size: 9 MB\nnode 1 cpus:\nnode 1 size: 9 MB\nnode 2 cpus: 0 1\nnode 2 size: 0 MB\nnode distances:\nnode   0   1   2\n  2:  30  20  10\n");
        assertThat(Bindings.on(host).plan().ranks().get(0).memoryNode()).hasValue(1);
    }

    @Test
    void aListingOfTheWholeMachineKeepsOnlyTheJobAndCannotShowHealth() throws IOException {
        Host host = host(
                "# CPU,Core\n0,0\n1,1\n",
                "  PID   TID PSR COMMAND\n 1 1 0 systemd\n 50 50 0 python3\n 50 51 1 NCCL Service  0\n");
        assertThat(host.threads()).extracting(HostThread::name).containsExactly("python3", "NCCL Service  0");
        assertThat(Bindings.on(host).audit().verdict()).contains(Verdict.INCONCLUSIVE);
    }
}
