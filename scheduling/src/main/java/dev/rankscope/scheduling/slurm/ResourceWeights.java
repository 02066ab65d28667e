package dev.rankscope.scheduling.slurm;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.primitives.Doubles;
import dev.rankscope.scheduling.Resources;
import dev.rankscope.scheduling.log.Tres;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A weight for each resource, as in {@code TRESBillingWeights} and {@code PriorityWeightTRES}. */
record ResourceWeights(double cpu, double gpu, double megabyte, double node) {
    private static final Pattern WEIGHT = Pattern.compile("(?i)(\\d*+\\.?\\d*+)([KMGTP]?)");

    static final ResourceWeights NONE = new ResourceWeights(0, 0, 0, 0);

    static ResourceWeights of(Values values, String key) {
        return values.get(key)
                .map(list -> list.as(text -> {
                    Map<String, String> weights = Tres.split(text);
                    // Models of GPU are not told apart, so the first one's weight stands for all.
                    String gpu = weights.keySet().stream()
                            .filter(name -> name.startsWith("gres/gpu"))
                            .sorted()
                            .findFirst()
                            .orElse("");
                    return new ResourceWeights(
                            weight(weights.get("cpu")),
                            weight(weights.get(gpu)),
                            weight(weights.get("mem")),
                            weight(weights.get("node")));
                }))
                .orElse(NONE);
    }

    /** {@code 0.125G} is 0.125 for each gigabyte. */
    private static double weight(@Nullable String text) {
        Matcher parts = WEIGHT.matcher(requireNonNullElse(text, "0"));
        checkArgument(parts.matches() && Doubles.tryParse(parts.group(1)) != null, "has a weight that is no number");
        return Double.parseDouble(parts.group(1))
                / Math.pow(1024, parts.group(2).isEmpty() ? 0 : "KMGTP".indexOf(Ascii.toUpperCase(parts.group(2))) - 1);
    }

    /** Without weights a job is billed its CPUs. */
    long billing(Resources held) {
        return equals(NONE)
                ? held.cpus()
                : (long) (cpu * held.cpus() + gpu * held.gpus() + megabyte * held.megabytes() + node * held.nodes());
    }
}
