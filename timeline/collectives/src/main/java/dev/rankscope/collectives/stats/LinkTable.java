package dev.rankscope.collectives.stats;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableDoubleArray;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.collectives.Links;
import dev.rankscope.collectives.measure.MeasuredLinks.Pair;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The table and the heat map of measured links. */
public final class LinkTable {
    private static final int MOST_RANKS_DRAWN = 256;

    private LinkTable() {}

    public static ImmutableList<Links.Traffic> traffic(List<Pair> pairs) {
        return pairs.stream()
                .map(pair -> new Links.Traffic(
                        pair.from(),
                        pair.to(),
                        pair.group(),
                        pair.transport(),
                        (long) pair.bytes(),
                        Duration.ofNanos((long) pair.nanos())))
                .collect(toImmutableList());
    }

    @CanIgnoreReturnValue
    public static Result.Builder addTo(Result.Builder result, List<Pair> pairs) {
        if (pairs.isEmpty()) {
            return result;
        }
        result.table(Table.of("link_bandwidth", "Bandwidth by link", pairs)
                .column(CallHeadings.FROM, Pair::from)
                .column(CallHeadings.TO, Pair::to)
                .column(CallHeadings.GROUP, Pair::group)
                .column(CallHeadings.TRANSPORT, Pair::transport)
                .column(CallHeadings.BYTES, pair -> (long) pair.bytes())
                .column(CallHeadings.TRANSIT, pair -> (long) pair.nanos())
                .column(CallHeadings.BANDWIDTH, Pair::gbPerS)
                .build());
        // In a large job the ends of the slowest links are drawn.
        List<Integer> ranks = pairs.stream()
                .sorted(Comparator.comparingDouble(Pair::gbPerS))
                .flatMap(pair -> Stream.of(pair.from(), pair.to()))
                .distinct()
                .limit(MOST_RANKS_DRAWN)
                .sorted()
                .toList();
        Map<List<Integer>, Pair> busiest = new HashMap<>();
        pairs.forEach(
                pair -> busiest.merge(List.of(pair.from(), pair.to()), pair, (a, b) -> a.bytes() >= b.bytes() ? a : b));
        return result.chart(new Chart.HeatMap(
                new Chart.Labels(
                        "Bandwidth by link",
                        "A pale cell among dark ones is a slow link, unless it carried little or uses another transport.",
                        "to rank",
                        "from rank"),
                Unit.GB_PER_S,
                0,
                ImmutableList.copyOf(Lists.transform(ranks, String::valueOf)),
                ImmutableList.copyOf(ranks),
                ranks.stream()
                        .map(from -> ImmutableDoubleArray.copyOf(ranks.stream()
                                .mapToDouble(to -> Optional.ofNullable(busiest.get(List.of(from, to)))
                                        .map(Pair::gbPerS)
                                        .orElse(Double.NaN))))
                        .collect(toImmutableList())));
    }
}
