package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.base.Splitter;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.CallKind;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

/** Three production traces whose authors published the answers. */
class WhatIfTest {
    private static Diagnosis diagnose(String name, int ranksPerStage) throws IOException {
        Profile.Builder builder = Profile.builder();
        Map<Integer, Long> stepEnds = new TreeMap<>();
        Set<Integer> ranks = new TreeSet<>();
        try (var in = new BufferedReader(new InputStreamReader(
                new GZIPInputStream(Files.newInputStream(Shared.data("public/whatif/whatif-" + name + ".csv.gz"))),
                UTF_8))) {
            for (List<String> row :
                    in.lines().skip(1).map(Splitter.on(',')::splitToList).toList()) {
                int rank = Integer.parseInt(row.get(2));
                int step = Integer.parseInt(row.get(3));
                String type = row.get(4);
                long start = origin(step) + nanos(row.get(5));
                long end = start + nanos(row.get(6));
                ranks.add(rank);
                stepEnds.merge(step, end, Math::max);
                if (type.endsWith("-send") || type.endsWith("-recv")) {
                    boolean onward = type.startsWith("forward") == type.endsWith("send");
                    builder.rank(rank)
                            .call(
                                    CallKind.of(type.substring(type.indexOf('-') + 1))
                                            .inGroup("pp" + row.get(0))
                                            .withPeer(rank + (onward ? ranksPerStage : -ranksPerStage)),
                                    start,
                                    end);
                } else if (type.startsWith("params") || type.startsWith("grads")) {
                    builder.rank(rank)
                            .call(
                                    CallKind.of(type.substring(type.indexOf('-') + 1))
                                            .inGroup("dp" + row.get(1)),
                                    start,
                                    end);
                } else if (type.endsWith("all-reduce") || type.endsWith("main-grad")) {
                    builder.rank(rank)
                            .call(
                                    CallKind.of("allReduce")
                                            .inGroup(
                                                    type.startsWith("embedding")
                                                            ? "embd" + row.get(0)
                                                            : type.startsWith("layernorm") ? "tp" + rank : "world"),
                                    start,
                                    end);
                } else {
                    builder.rank(rank).kernel(type, start, end);
                }
            }
        }
        ranks.forEach(rank -> stepEnds.forEach((step, end) -> builder.rank(rank).step(step, origin(step), end)));
        return SlowRanks.in(builder.build()).diagnose();
    }

    /** Time restarts in every step of these traces. */
    private static long origin(int step) {
        return Duration.ofMinutes(2L * step).toNanos();
    }

    private static long nanos(String seconds) {
        return new BigDecimal(seconds).movePointRight(9).longValue();
    }

    @Test
    void inArRankZeroAloneDoublesTheStep() throws IOException {
        Diagnosis diagnosis = diagnose("AR", 16);
        assertThat(diagnosis).blamesExactly(0);
        assertThat(diagnosis.slowdown().orElseThrow()).isCloseTo(1.973, withinPercentage(5));
    }

    @Test
    void inStTheLastStageIsHeavy() throws IOException {
        Diagnosis diagnosis = diagnose("ST", 2);
        assertThat(diagnosis).blamesNobody().hasFinding("stage-imbalance", 6, 7);
        assertThat(diagnosis.slowdown().orElseThrow()).isCloseTo(1.18, withinPercentage(5));
    }

    @Test
    void inSeTheLengthsOfSequencesComeBeforeTheLastStage() throws IOException {
        Diagnosis diagnosis = diagnose("SE", 64);
        assertThat(diagnosis).blamesNobody();
        assertThat(diagnosis.faults())
                .extracting(Fault::kind)
                .startsWith(FindingKind.DATA_IMBALANCE, FindingKind.STAGE_IMBALANCE);
        assertThat(diagnosis.slowdown().orElseThrow()).isCloseTo(1.537, withinPercentage(10));
    }
}
