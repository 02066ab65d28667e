package dev.rankscope.advisor.read;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Device;
import dev.rankscope.advisor.Vendor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what {@code nvidia-smi}, {@code npu-smi} and {@code rocm-smi} say of their devices. */
public final class VendorTools {
    private static final Pattern LIST = Pattern.compile("\\d[\\d,-]*+");
    private static final Pattern LINK = Pattern.compile("X|SYS|NODE|PHB|PXB|PIX|SOC|NV\\d++|HCCS\\w*+|SIO|UB|NA");

    private VendorTools() {}

    static boolean read(List<String> lines, HostFacts host) {
        List<MatchResult> rows = new ArrayList<>();
        boolean known = Descriptions.each(
                lines, "(GPU|NPU|Phy-ID)(\\d++)\\s++(?=.*\\bX\\b)(.*)", row -> rows.add(row.toMatchResult()));
        int columns = (int) Stream.of("CPU Affinity", "NUMA Affinity", "GPU NUMA ID")
                .filter(name ->
                        lines.stream().anyMatch(line -> Ascii.toLowerCase(line).contains(Ascii.toLowerCase(name))))
                .count();
        boolean anyWhole = rows.stream().anyMatch(row -> localityOf(row).size() == columns);
        rows.forEach(row -> matrixRow(row, columns, anyWhole, host));
        String[] latest = {""};
        known |= Descriptions.each(lines, "(?:GPU (\\d++):|MIG )[^(]*+\\(UUID: (\\S+)\\)", entry -> {
            if (entry.group(1) == null) {
                host.slices.put(entry.group(2), latest[0]);
            } else {
                latest[0] = entry.group(2);
                host.device(Device.of(Integer.parseInt(entry.group(1)), Vendor.NVIDIA)
                        .withUuid(entry.group(2)));
            }
        });
        known |= Descriptions.each(lines, "GPU\\[(\\d++)]\\s*+: \\(Topology\\) Numa Node: (-?\\d++)", gpu -> {
            host.commands.add(topologyCommand(Vendor.AMD));
            host.device(Device.of(Integer.parseInt(gpu.group(1)), Vendor.AMD)
                    .onNode(Math.max(-1, Integer.parseInt(gpu.group(2)))));
        });
        known |= mapping(lines, host);
        return boxes(lines, host) || known;
    }

    /** Returns the command that says where a vendor's devices are. */
    public static String topologyCommand(Vendor vendor) {
        return switch (vendor) {
            case ASCEND -> "npu-smi info -t topo";
            case NVIDIA -> "nvidia-smi topo -m";
            case AMD -> "rocm-smi --showtoponuma";
        };
    }

    private static List<String> localityOf(MatchResult row) {
        return Descriptions.words(row.group(3).replaceAll("(?<=\\d), (?=\\d)", ",")).stream()
                .dropWhile(LINK.asMatchPredicate())
                .toList();
    }

    /** After the links come the CPUs, the NUMA nodes and the node of the device's own memory. The CPUs are blank where the job may use none of them. */
    private static void matrixRow(MatchResult row, int columns, boolean anyWhole, HostFacts host) {
        List<String> cells = new ArrayList<>(localityOf(row));
        if (columns > 1
                && cells.size() == columns - 1
                && (anyWhole || cells.get(0).matches("\\d++(?:,\\d++-\\d++)?"))) {
            cells.add(0, "");
        }
        IntFunction<CpuSet> column = i ->
                i < cells.size() && LIST.matcher(cells.get(i)).matches() ? CpuSet.parse(cells.get(i)) : CpuSet.NONE;
        Device device = Device.of(
                        Integer.parseInt(row.group(2)),
                        row.group(1).equalsIgnoreCase("GPU") ? Vendor.NVIDIA : Vendor.ASCEND)
                .near(column.apply(0))
                .onNode(column.apply(1).first());
        host.commands.add(topologyCommand(device.vendor()));
        if (row.group(1).equalsIgnoreCase("NPU") && device.index() < HostFacts.MOST_DEVICES) {
            host.npuRows.putIfAbsent(device.index(), device);
        } else {
            host.device(device);
        }
        column.apply(2).stream().filter(node -> node != column.apply(1).first()).forEach(host::withoutMemory);
    }

    /** Reads {@code npu-smi info -m}. Management chips have a dash for their logic id. */
    private static boolean mapping(List<String> lines, HostFacts host) {
        int header = Iterables.indexOf(lines, line -> line.contains("NPU ID") && line.contains("Chip ID"));
        if (header < 0) {
            return false;
        }
        List<String> names =
                Splitter.onPattern("\\s{2,}|\t").splitToList(lines.get(header).strip());
        int logic = Math.max(
                names.indexOf("Chip Logic ID"), lines.get(header).contains("Logic") && names.size() < 3 ? 2 : -1);
        int position = 0;
        for (String line : lines.subList(header + 1, lines.size())) {
            List<String> cells = Descriptions.words(line);
            if (cells.size() > Math.max(2, logic)
                    && line.matches("\\s*+\\d++\\s++\\d++\\s.*")
                    && !line.contains("Mcu")
                    && (logic < 0 || !cells.get(logic).equals("-"))) {
                int index = logic < 0 ? position++ : Integer.parseInt(cells.get(logic));
                host.device(Device.of(index, Vendor.ASCEND));
                host.logicIds.put(
                        List.of(
                                Integer.valueOf(cells.get(0)),
                                Integer.valueOf(cells.get(Math.max(1, Math.min(names.indexOf("Chip ID"), 2))))),
                        index);
            }
        }
        return true;
    }

    /** Reads {@code npu-smi info}, in which a card's row comes above its chip's. */
    private static boolean boxes(List<String> lines, HostFacts host) {
        int[] card = {0};
        int before = host.busIds.size();
        Descriptions.each(
                lines, "\\|\\s*+(\\d++)[^|]*+\\|\\s*+(\\p{XDigit}{4}:\\p{XDigit}{2}:\\p{XDigit}{2}\\.\\d)?", row -> {
                    if (row.group(2) == null) {
                        card[0] = Integer.parseInt(row.group(1));
                    } else {
                        checkArgument(host.busIds.size() < 1024, "it lists over 1024 chips");
                        host.busIds.put(
                                List.of(card[0], Integer.valueOf(row.group(1))), Ascii.toLowerCase(row.group(2)));
                    }
                });
        return host.busIds.size() > before;
    }
}
