package dev.rankscope.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.InputException;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.formats.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    private static final String CALL =
            "{\"ph\":\"X\",\"cat\":\"user_annotation\",\"name\":\"gloo:all_reduce\",\"ts\":1,\"dur\":1,\"args\":{\"Input Dims\":%s}}";

    @TempDir
    Path folder;

    private Ranks load(String json) throws IOException {
        return Profile.open(Files.writeString(folder.resolve("rank0.pt.trace.json"), json))
                .load(Needs.ALL);
    }

    private static String list(String item, int count) {
        return "[" + (item + ",").repeat(count - 1) + item + "]";
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"distributedInfo\":{\"x\":%s},\"traceEvents\":[]}", "{\"traceEvents\":[" + CALL + "]}"})
    void aHugeValueThatWouldBeKeptIsRefused(String trace) {
        for (String huge : List.of(list("1", Json.MAX_HEADER_ITEMS), list('"' + "x".repeat(1 << 20) + '"', 17))) {
            assertThatThrownBy(() -> load(trace.formatted(huge)))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("past the limits");
        }
    }

    @Test
    void theGroupOfAVeryLargeJobIsBelowTheLimit() throws IOException {
        String ranks = IntStream.range(0, 200_000).boxed().toList().toString();
        RankData rank = load("{\"distributedInfo\":{\"rank\":0,\"pg_config\":[{\"pg_name\":\"0\",\"ranks\":" + ranks
                        + "}]},\"traceEvents\":[" + CALL.formatted("[]") + "]}")
                .list()
                .get(0);
        assertThat(rank.groups().get(0).ranks()).hasSize(200_000);
    }
}
