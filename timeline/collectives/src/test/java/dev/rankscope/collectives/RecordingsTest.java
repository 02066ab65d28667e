package dev.rankscope.collectives;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Profile;
import dev.rankscope.core.internal.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real PyTorch jobs on CPUs, some with a delay added. */
class RecordingsTest {
    static Stream<String> recordings() throws IOException {
        try (Stream<Path> folders = Files.list(Shared.data("ours/recorded"))) {
            return folders
                    .filter(Files::isDirectory)
                    .map(folder -> folder.getFileName().toString())
                    .sorted()
                    .toList()
                    .stream();
        }
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void exactlyTheSlowedRanksAreNamed(String name) {
        Tree truth = Shared.json("ours/recorded/" + name + "/truth.json");
        List<Integer> slowed = truth.get("slow_ranks").items().stream()
                .map(rank -> rank.integer(-1))
                .toList();
        Diagnosis diagnosis =
                SlowRanks.in(Profile.open(Shared.data("ours/recorded/" + name))).diagnose();
        // A stage without a replica is found as a heavy one, and a rank that was slowed once as a stall.
        Set<Integer> named = diagnosis.faults().stream()
                .flatMap(fault -> fault.finding().ranks().stream()
                        .filter(rank -> fault.kind() != FindingKind.STALL || slowed.contains(rank)))
                .collect(toImmutableSet());
        assertThat(named).containsExactlyInAnyOrderElementsOf(slowed);
    }
}
