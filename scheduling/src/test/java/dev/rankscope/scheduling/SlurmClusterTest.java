package dev.rankscope.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlurmClusterTest {
    private static final String SMALL = "PriorityType=priority/basic\nNodeName=n1\nPartitionName=p Nodes=n1\n";

    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void slurmConfIsReadAsSlurmReadsIt() throws IOException {
        file(
                "nodes.conf",
                "nodename=DEFAULT Sockets=2 CoresPerSocket=4 Gres=gpu:a100:2,shard:8\nNodeName=r[9-10]n[01,03] \\\n  RealMemory=100 # two racks\n");
        file("gres.conf", "NodeName=r9n01 Name=gpu File=/dev/nvidia0");
        file("slurm.conf.old", "PriorityWeightAge=1");
        file(
                "slurm.conf",
                "\uFEFF# ours\r\nPRIORITYWEIGHTAGE = 7\r\nInclude /etc/slurm/nodes.conf\nNodeSet=rack Nodes=r9n[01,03]\nPartitionName=p Nodes=rack");
        SlurmCluster cluster = SlurmCluster.open(folder);
        assertThat(cluster.nodes()).containsExactly("r9n01", "r9n03", "r10n01", "r10n03");
        assertThat(cluster).hasToString("A Slurm cluster of 4 nodes with 8 GPUs, in the partitions p");
        assertThat(cluster.weights()).containsEntry("PriorityWeightAge", 7L);
    }

    @Test
    void aChangeKeepsWhatItDoesNotStateButAWholeFileReplacesAll() throws IOException {
        SlurmCluster cluster =
                SlurmCluster.open(file("slurm.conf", SMALL + "PriorityType=priority/multifactor PriorityWeightAge=7"));
        assertThat(cluster.with(file("a", "NodeName=n2")).nodes()).containsExactly("n1", "n2");
        SlurmCluster other = cluster.with(file("b", "ClusterName=c\nNodeName=n2\nPartitionName=p Nodes=n2"));
        assertThat(other.nodes()).containsExactly("n2");
        assertThat(other.weights()).containsEntry("PriorityWeightAge", 0L);
        assertThat(cluster.with(file("a", "NodeName=n2")).weights()).isEqualTo(cluster.weights());
    }

    @Test
    void anEditIsTakenAsSlurmWouldTakeIt() throws IOException {
        file("nodes.conf", "NodeName=DEFAULT Gres=gpu:a100\nNodeName=n[1-4]");
        SlurmCluster cluster = SlurmCluster.open(file("slurm.conf", "Include nodes.conf\nPartitionName=p Nodes=ALL"));
        assertThat(cluster.with(file("more", "NodeName=n5")).toString()).contains("5 nodes with 5 GPUs");
        assertThat(cluster.with(file("drain", "NodeName=n[1-2] State=DRAIN")).nodes())
                .containsExactly("n3", "n4");
        assertThat(cluster.with(file("nodes.conf", "NodeName=n1")).nodes()).containsExactly("n1");
    }

    @Test
    void anEditOfTheCpusWinsOverTheTotalsOfScontrol() throws IOException {
        file("nodes", "NodeName=n1 CPUEfctv=64 CPUTot=64");
        file("partitions", "PartitionName=p Nodes=n1 TotalCPUs=64");
        assertThat(SlurmCluster.open(folder)
                        .with(file("edit", "NodeName=n1 CPUs=32"))
                        .toString())
                .contains("32 CPUs");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PreemptType=preempt/qos                       | PreemptType=preempt/qos
            PriorityFlags=NO_FAIR_TREE                    | PriorityFlags=NO_FAIR_TREE
            SchedulerParameters=bf_continue,bf_busy_nodes | bf_busy_nodes in SchedulerParameters
            PartitionName=q Nodes=n1 OverSubscribe=FORCE  | OverSubscribe=FORCE of partition q
            NodeName=n2 State=DRAIN                       | down or drained
            DownNodes=n1 State=DOWN                       | DownNodes=n1
            NodeName=n2 CpuSpecList=0 Gres=mps:100        | CpuSpecList of some nodes; shared GPUs
            AccountingStorageEnforce=limits               | No file has the QOS
            """)
    void whatIsNotModelledIsSaid(String line, String said) throws IOException {
        assertThat(SlurmCluster.open(file("slurm.conf", SMALL)).warnings()).isEmpty();
        assertThat(SlurmCluster.open(file("slurm.conf", SMALL + line)).warnings())
                .anyMatch(warning -> warning.contains(said));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PriorityMaxAge=soon           | line 4: PriorityMaxAge 'soon' is no duration
            PriorityWeightAge 10          | line 4: 'PriorityWeightAge 10' is no Key=Value
            NodeName=m[1-                 | is no list of nodes
            NodeName=m[1-99999][1-99999]  | past the limit
            PartitionName=q Nodes=m1      | the node m1, which no NodeName line defines
            Include slurm.conf            | includes itself
            Include absent.conf           | absent.conf, which is missing
            """)
    void aBadLineIsNamed(String line, String said) throws IOException {
        Path conf = file("slurm.conf", SMALL + line);
        assertThatThrownBy(() -> SlurmCluster.open(conf))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(said);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Name|Priority|GrpWall|\nHigh|5|10|",
                "Our QOS\n\nname;priority;grpwall\n;;\nhigh;5;10",
                "      Name Priority GrpWall\n---------- -------- -------\n      high        5      10"
            })
    void tablesAreReadHoweverTheyWereSaved(String table) throws IOException {
        file("slurm.conf", SMALL);
        file("qos", table);
        assertThat(SlurmCluster.open(folder).warnings())
                .singleElement()
                .asString()
                .containsIgnoringCase("GrpWall of QOS high");
        file("qos2", table);
        assertThatThrownBy(() -> SlurmCluster.open(folder)).hasMessageContaining("not clear which holds");
    }
}
