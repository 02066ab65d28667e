package dev.rankscope.scheduling.tune;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import dev.rankscope.core.InputException;
import dev.rankscope.scheduling.Factor;
import dev.rankscope.scheduling.Tuning;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/** Saved weights of a flat pool: a properties file with a line for each factor, and one for the guard. */
public final class WeightsFile {
    private static final String GUARD = "guardSeconds";
    private static final int MAX_BYTES = 1 << 16;

    private WeightsFile() {}

    public static String text(Tuning.Weights weights) {
        StringBuilder text = new StringBuilder("# Priority weights for EASY backfilling on a flat pool\n");
        weights.byFactor()
                .forEach((name, weight) ->
                        text.append(name).append('=').append(weight).append('\n'));
        return text + GUARD + "=" + weights.guard().toSeconds() + "\n";
    }

    public static Tuning.Weights read(Path file) {
        Properties lines = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            lines.load(new StringReader(CharMatcher.is('\uFEFF')
                    .trimLeadingFrom(new String(in.readNBytes(MAX_BYTES), UTF_8))
                    .replace('\\', '/')));
        } catch (IOException e) {
            throw InputException.unreadable(file, e);
        }
        List<String> names = Stream.concat(WeightSearch.FACTORS.stream().map(Factor::name), Stream.of(GUARD))
                .toList();
        Map<String, Double> values = new HashMap<>();
        for (String key : lines.stringPropertyNames()) {
            Optional<String> name = names.stream().filter(key::equalsIgnoreCase).findFirst();
            Double value = Doubles.tryParse(lines.getProperty(key).strip());
            if (name.isEmpty() || value == null || !Double.isFinite(value)) {
                throw new InputException(
                        file + " has the line '" + Ascii.truncate(key + "=" + lines.getProperty(key), 60, "...")
                                + "', which is no number for one of " + String.join(", ", names)
                                + ". Give the file that tuning saved.");
            }
            values.put(name.get(), value);
        }
        if (values.getOrDefault(GUARD, -1.0) < 0) {
            throw new InputException(file + " has no " + GUARD + " from 0 up. Give the file that tuning saved.");
        }
        return new Tuning.Weights(
                Maps.toMap(names.subList(0, names.size() - 1), name -> values.getOrDefault(name, 0.0)),
                Duration.ofSeconds(Math.round(values.getOrDefault(GUARD, 0.0))));
    }
}
