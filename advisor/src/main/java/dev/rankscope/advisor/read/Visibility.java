package dev.rankscope.advisor.read;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import dev.rankscope.advisor.Device;
import dev.rankscope.core.InputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Which devices a job sees, and in which order. */
public final class Visibility {
    private static final String ORDER = "CUDA_DEVICE_ORDER";
    private static final String CUDA = "CUDA_VISIBLE_DEVICES";
    private static final String HIP = "HIP_VISIBLE_DEVICES";
    private static final String ROCR = "ROCR_VISIBLE_DEVICES";
    private static final String ASCEND = "ASCEND_RT_VISIBLE_DEVICES";

    static final ImmutableSet<String> VARIABLES = ImmutableSet.of(ORDER, CUDA, HIP, ROCR, ASCEND);

    private Visibility() {}

    /** Returns the visible devices; local rank i drives entry i. */
    public static List<Device> of(List<Device> all, Map<String, String> environment, Collection<String> warnings) {
        if (all.isEmpty()) {
            return all;
        }
        return switch (all.get(0).vendor()) {
            case ASCEND -> select(all, ASCEND, environment, false, warnings);
            case AMD ->
                select(
                        select(all, ROCR, environment, false, warnings),
                        environment.containsKey(HIP) ? HIP : CUDA,
                        environment,
                        true,
                        warnings);
            case NVIDIA -> {
                if (environment.getOrDefault(CUDA, "").matches("\\d.*")
                        && !"PCI_BUS_ID".equals(environment.get(ORDER))) {
                    warnings.add(
                            "CUDA's device numbers are taken to follow the bus order. Set CUDA_DEVICE_ORDER=PCI_BUS_ID to be sure of it.");
                }
                yield select(all, CUDA, environment, false, warnings);
            }
        };
    }

    /** Returns what some processes see together. They come by local rank, so that entry i of a list stays rank i's. */
    static Map<String, String> union(Collection<Map<String, String>> processes) {
        Map<String, String> all = new HashMap<>();
        for (String name : VARIABLES) {
            if (processes.stream().allMatch(process -> process.containsKey(name))) {
                List<String> lists = processes.stream()
                        .map(process -> process.getOrDefault(name, ""))
                        .distinct()
                        .toList();
                all.put(
                        name,
                        lists.size() == 1
                                ? lists.get(0)
                                : lists.stream()
                                        .flatMap(Splitter.on(',').omitEmptyStrings()::splitToStream)
                                        .distinct()
                                        .collect(Collectors.joining(",")));
            }
        }
        return all;
    }

    /** As the runtimes do, this stops at the first entry that is not valid. */
    private static List<Device> select(
            List<Device> from,
            String variable,
            Map<String, String> environment,
            boolean byPosition,
            Collection<String> warnings) {
        String list = environment.get(variable);
        if (list == null) {
            return from;
        }
        List<Device> chosen = new ArrayList<>();
        for (String written : Splitter.on(',').split(list)) {
            String entry = variable.equals(ASCEND)
                    ? written.substring(
                            0, (written + " ").replaceAll("\\D", " ").indexOf(' '))
                    : written.strip();
            int number = requireNonNullElse(Ints.tryParse(entry), -1);
            boolean byUuid = entry.startsWith("GPU-") || entry.startsWith("MIG-");
            Optional<Device> found = IntStream.range(0, from.size())
                    .filter(i -> byUuid
                            ? from.get(i).uuid().orElse("").startsWith(entry)
                            : (byPosition ? i : from.get(i).index()) == number)
                    .mapToObj(from::get)
                    .findFirst();
            if (byUuid && found.isEmpty()) {
                throw new InputException(
                        variable + " names " + entry + ", which no description does. Add the output of: nvidia-smi -L");
            }
            boolean valid = found.isPresent()
                    && !chosen.contains(found.get())
                    && !(variable.equals(ASCEND)
                            && !chosen.isEmpty()
                            && number < chosen.get(chosen.size() - 1).index());
            if (valid) {
                chosen.add(found.get());
            }
            if (!valid || !entry.equals(variable.equals(ASCEND) ? written : entry)) {
                warnings.add(variable + " is read only up to '" + written + "', where the runtime stops too.");
                break;
            }
        }
        return chosen;
    }
}
