package dev.rankscope.microbatch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachinesTest {
    private static final Pattern SLICE = Pattern.compile("(\\w)\\[(\\d+),(\\d+)]");

    private final StringJoiner passes = new StringJoiner(" ");
    private final PassSink sink = (phase, start, end) -> passes.add(phase + "[" + start + "," + end + "]");

    private static void feed(String slices, Map<String, BiConsumer<Long, Long>> inputs) {
        SLICE.matcher(slices)
                .results()
                .forEach(slice ->
                        inputs.get(slice.group(1)).accept(Long.valueOf(slice.group(2)), Long.valueOf(slice.group(3))));
    }

    /** Each example runs twice, to show that a finished machine is as good as new. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            F[0,100] F[10,40] F[50,90] B[110,130] B[135,170] E[175,178] E[180,181] F[200,290] | forward[0,100] backward[110,178] forward[200,290] | 0
            F[0,50] F[50,90] | forward[0,50] forward[50,90] | 0
            F[0,50] E[55,56] B[60,80] E[85,86] B[90,120] | forward[0,50] backward[60,86] backward[90,120] | 0
            B[0,10] E[12,13] | '' | 1
            F[0,50] B[60,100] E[70,72] | forward[0,50] backward[60,100] | 0
            F[0,50] B[60,120] F[65,90] B[125,140] | forward[0,50] backward[60,140] | 0
            """)
    void fsdp(String slices, String expected, int orphans) {
        FsdpMachine machine = new FsdpMachine(sink);
        for (int round = 0; round < 2; round++) {
            feed(slices, Map.of("F", machine::forward, "B", machine::autograd, "E", machine::handOver));
            assertThat(machine.finish()).isEqualTo(orphans);
        }
        assertThat(passes).hasToString((expected + " " + expected).strip());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            K[0,20] L[1,9] L[10,19] K[21,41] L[22,30] L[31,40] L[45,55] L[56,66] K[70,90] L[71,79] L[80,89] L[95,105] L[106,116] L[120,130] L[131,141] \
            | forward[0,20] forward[21,41] backward[45,66] forward[70,90] backward[95,116] backward[120,141] | 0
            L[0,1] K[2,20] K[3,9] L[30,40] K[50,60] | forward[2,20] backward[30,40] forward[50,60] | 1
            """)
    void megatron(String slices, String expected, int orphans) {
        MegatronMachine machine = new MegatronMachine(sink);
        for (int round = 0; round < 2; round++) {
            feed(slices, Map.of("K", machine::block, "L", machine::layer));
            assertThat(machine.finish()).isEqualTo(orphans);
        }
        assertThat(passes).hasToString(expected + " " + expected);
    }
}
