package dev.rankscope.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Longs;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Quantile;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ResultTest {
    private static Result with(Verdict verdict) {
        return Result.builder(verdict.toString())
                .verdict(verdict)
                .warnings(List.of("same"))
                .build();
    }

    private static Table numbers(Integer... values) {
        return Table.of("numbers", "Some numbers", List.of(values))
                .column("n", n -> n)
                .duration("oddNs", n -> n % 2 == 0 ? null : n * 1_500_000L)
                .build();
    }

    @Test
    void theWorseVerdictWinsAndDescriptionsHaveNoSay() {
        Result description = Result.builder("described").build();
        assertThat(with(Verdict.HEALTHY).and(with(Verdict.INCONCLUSIVE)).verdict())
                .contains(Verdict.INCONCLUSIVE);
        assertThat(with(Verdict.PROBLEMS).and(with(Verdict.INCONCLUSIVE)).verdict())
                .contains(Verdict.PROBLEMS);
        assertThat(description.and(with(Verdict.HEALTHY)).verdict()).contains(Verdict.HEALTHY);
        assertThat(description.and(description).verdict()).isEmpty();
        assertThat(with(Verdict.HEALTHY).and(with(Verdict.HEALTHY)).warnings()).containsExactly("same");
    }

    @Test
    void combiningLosesNoTable() {
        Result one = Result.builder("a").table(numbers(1)).build();
        Result all = one.and(one).and(Result.builder("b").table(numbers(2)).build());
        assertThat(all.tables()).extracting(Table::name).containsExactly("numbers", "numbers_2");
        assertThatThrownBy(() -> all.table("other")).hasMessageContaining("numbers_2");
    }

    @Test
    void tablesSortFilterAndCut() {
        Table table = numbers(3, 2, 1, 5);
        assertThat(table.sortedBy("oddNs").rows().map(row -> row.getLong("n"))).containsExactly(1L, 3L, 5L, 2L);
        assertThat(table.sortedByDescending("oddNs").head(2).rows().map(row -> row.getLong("n")))
                .containsExactly(5L, 3L);
        assertThat(table.where(row -> row.getLong("n") < 3).toString())
                .isEqualTo("numbers: Some numbers\nn   oddNs\n2\n1  1.5 ms");
    }

    @Test
    void printingIsBoundedAndLeadsWithTheConclusion() {
        Table large = Table.indexed("large", "Many rows", 1_000_000)
                .column("n", n -> n)
                .column("name", n -> "\033[2J")
                .build();
        String text = Result.builder("The answer.").table(large).build().toString();
        assertThat(text)
                .startsWith("The answer.")
                .contains("999988 more rows", "999999")
                .doesNotContain("\033")
                .hasSizeLessThan(500);
    }

    @Test
    void summaryInterpolatesQuartiles() {
        assertThat(Summary.of(40, 10, 30, 20))
                .isEqualTo(new Summary(4, 25, Math.sqrt(500 / 3.0), 10, 17.5, 25, 32.5, 40, 100));
    }

    @Property(seed = "13", tries = 20)
    void largeSummariesAgreeWithSelection(@ForAll long seed, @ForAll @IntRange(min = 1, max = 40) int bits) {
        long[] values = new Random(seed).longs(20_000 + bits, -3, 1L << bits).toArray();
        Summary summary = Summary.of(values);
        assertThat(List.of(summary.q1(), summary.median(), summary.q3()))
                .containsExactly(Quantile.of(values, 0.25), Quantile.of(values, 0.5), Quantile.of(values, 0.75));
    }

    @Property(seed = "15", tries = 30)
    void aPooledSummaryIsThatOfAllItsValues(@ForAll long seed, @ForAll @IntRange(min = 1, max = 9_000) int size) {
        Random random = new Random(seed);
        long[] first = random.longs(size, 0, 1_000_000).toArray();
        long[] second = random.longs(size / 2, 500, 900).toArray();
        assertThat(Summary.pooled(List.of(first, new long[0], second)))
                .isEqualTo(Summary.of(Longs.concat(first, second)));
    }

    @Property(seed = "14", tries = 200)
    void aUnionCoversWhatItsPartsCoverInAnyOrder(@ForAll long seed, @ForAll @IntRange(max = 12) int count) {
        Random random = new Random(seed);
        int[] starts = random.ints(count, 0, 40).toArray();
        int[] lengths = random.ints(count, 0, 8).toArray();
        BitSet expected = new BitSet();
        IntStream.range(0, count).forEach(i -> expected.set(starts[i], starts[i] + lengths[i]));
        Intervals union = Intervals.union(count, i -> starts[i], i -> (long) starts[i] + lengths[i]);
        int end = 0;
        for (int i = 0; i < union.size(); i++) {
            assertThat(union.start(i)).isEqualTo(expected.nextSetBit(end));
            end = expected.nextClearBit(expected.nextSetBit(end));
            assertThat(union.end(i)).isEqualTo(end);
        }
        assertThat(end).isEqualTo(expected.length());
    }

    @Property(seed = "1", tries = 200)
    void selectionAgreesWithSorting(@ForAll @Size(min = 1, max = 300) List<@LongRange(max = 50) Long> values) {
        long[] sorted = values.stream().mapToLong(value -> value).sorted().toArray();
        assertThat(Quantile.lowerMedian(Longs.toArray(values))).isEqualTo(sorted[(sorted.length - 1) / 2]);
        assertThat(Arrays.stream(Order.by(values.size(), values::get))
                        .mapToLong(values::get)
                        .toArray())
                .isEqualTo(sorted);
    }

    @Test
    void aMisspeltKindIsRefusedAndOwnKindsCanBeDeclared() {
        Result own = Result.builder("Fine.")
                .kinds("hot-spot")
                .build()
                .and(Result.builder("Fine too.").build());
        assertThat(own.findings("hot-spot")).isEmpty();
        assertThat(own.findings("slow-rank")).isEmpty();
        assertThatThrownBy(() -> own.findings("slow_rank"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("slow-rank");
    }

    @Test
    void aNameCannotStartALineOfItsOwn() {
        String name = "gemm\nForged\rForged" + (char) 0x2028 + "Forged";
        Result result = Result.builder("Type " + name)
                .findings(List.of(Finding.of("own", List.of(1), "In " + name, "Mend " + name)
                        .withEvidence("Grew: " + name)))
                .warnings(List.of("Group " + name))
                .table(Table.of("t", "Of " + name, List.of(name))
                        .column("c" + name, cell -> cell)
                        .build())
                .build();
        assertThat(result + "\n" + result.table("t").row(0) + "\n" + new InputException(name).getMessage())
                .contains("Grew: gemm?Forged?Forged?Forged")
                .doesNotContainPattern("\\RForged");
    }
}
