package dev.rankscope.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.Quantiles;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class QuantileTest {
    @Test
    void itInterpolates() {
        assertThat(Quantile.of(new double[] {40, 10, 30, 20}, 0.25)).isEqualTo(17.5);
        assertThat(Quantile.of(new long[] {40, 10, 30, 20}, 0.25)).isEqualTo(17.5);
        assertThat(Quantile.lowerMedian(new long[] {Long.MAX_VALUE, Long.MAX_VALUE - 1}))
                .isEqualTo(Long.MAX_VALUE - 1);
    }

    @Property(seed = "8", tries = 40)
    void selectingAmongLongsGivesWhatGuavaGives(@ForAll long seed, @ForAll @IntRange(min = 1, max = 12_000) int count) {
        long[] values =
                new Random(seed).longs(count, 0, 1L << Math.floorMod(seed, 40)).toArray();
        double[] quartiles = Quantile.quartiles(List.of(values), count, Longs.min(values), Longs.max(values));
        for (int i = 0; i < 3; i++) {
            double expected = Quantiles.quartiles().index(i + 1).compute(values);
            assertThat(new double[] {quartiles[i], Quantile.of(values.clone(), (i + 1) / 4.0)})
                    .containsOnly(expected);
        }
    }

    @Test
    void doublesOfAnySignAndManyEqualOnesAreSelected() {
        assertThat(Quantile.of(new double[] {3, -0.5, -7, 1e300, 0}, 0.375)).isEqualTo(-0.25);
        assertThat(Quantile.of(new double[1_000_000], 0.5)).isZero();
    }
}
