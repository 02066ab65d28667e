package dev.rankscope.advisor.read;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Vendor;
import dev.rankscope.core.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises a description of a host by its content, and passes it to its reader. */
public final class Descriptions {
    public static final String LSTOPO = "lstopo --of xml";
    public static final String SYSFS = "/sys";
    public static final String LSCPU_WITHOUT_NODES = "lscpu -p without NODE";

    private static final int MAX_BYTES = 32 << 20;
    private static final int LONGEST_LINE = 1 << 20;
    private static final Pattern ESCAPE = Pattern.compile("\u001b?\\[\\d{1,2}m");
    private static final Pattern VARIABLE = Pattern.compile("(?:export |declare -x )?([A-Za-z_]\\w*+)=(.*)");

    private Descriptions() {}

    /** A line that cannot be read, for which the message gets its number. */
    static final class BadLine extends IllegalArgumentException {
        private static final long serialVersionUID = 1;
        private final String line;

        BadLine(String line, String fault) {
            super(fault);
            this.line = line;
        }
    }

    public static void read(Path file, HostFacts host) throws IOException {
        if (Files.isDirectory(file)) {
            new Sysfs(file, host).read();
            return;
        }
        try (InputStream in = Files.newInputStream(file)) {
            read(file.toString(), new String(in.readNBytes(MAX_BYTES + 1), UTF_8), host);
        }
    }

    /** Reads what some commands printed; {@code name} stands for it in messages. */
    public static void read(String name, String printed, HostFacts host) {
        String text = printed.replace("\uFEFF", "");
        checkArgument(text.length() < MAX_BYTES - 3, "it is over 32 MB");
        if (text.contains("<topology")) {
            Hwloc.read(text.substring(text.indexOf('<')), host);
            return;
        }
        List<String> all = ESCAPE.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC))
                .replaceAll("")
                .replace('\0', '\n')
                .lines()
                .toList();
        checkArgument(all.stream().allMatch(line -> line.length() < LONGEST_LINE), "it has a line of over 1 MB");
        try {
            readLines(name, all.stream().filter(line -> !line.isBlank()).toList(), host);
        } catch (BadLine e) {
            throw new IllegalArgumentException(
                    "line " + (all.indexOf(e.line) + 1) + ", '" + Ascii.truncate(e.line, 40, "...") + "', "
                            + e.getMessage(),
                    e);
        }
    }

    private static void readLines(String name, List<String> lines, HostFacts host) {
        // Users paste several commands into one file, so every reader gets a look.
        boolean known = Lscpu.read(lines, host);
        known |= numactl(lines, host);
        known |= VendorTools.read(lines, host);
        known |= ThreadListings.read(lines, host);
        known |= status(lines, host);
        if (!known && !environment(lines, host)) {
            throw new InputException(
                    name
                            + " is no description of a host that is known. Give the output of lscpu -p, numactl -H, lstopo --of xml, nvidia-smi topo -m, npu-smi info -t topo or rocm-smi --showtoponuma, run with LC_ALL=C; docs/binding.md lists the rest.");
        }
    }

    /** Calls an action for each line that starts with a pattern, and returns whether there was one. */
    @CanIgnoreReturnValue
    static boolean each(List<String> lines, String pattern, Consumer<Matcher> action) {
        Matcher matcher = Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).matcher("");
        boolean found = false;
        for (String line : lines) {
            if (matcher.reset(line.strip()).lookingAt()) {
                action.accept(matcher);
                found = true;
            }
        }
        return found;
    }

    /** Undoes what a spreadsheet does to a line of cells: other separators, quotes, padding and decimals. */
    static String plainCells(String line) {
        return Joiner.on(',')
                .join(Splitter.on(CharMatcher.anyOf(",;\t"))
                        .trimResults(CharMatcher.anyOf("\" "))
                        .splitToStream(line)
                        .map(cell -> cell.matches("\\d++\\.0++") ? cell.substring(0, cell.indexOf('.')) : cell)
                        .iterator());
    }

    static List<String> words(String line) {
        return Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(line);
    }

    private static boolean numactl(List<String> lines, HostFacts host) {
        if (!each(
                lines,
                "node (\\d++) cpus:(.*)",
                node -> host.node(Integer.parseInt(node.group(1)), CpuSet.parse(node.group(2))))) {
            return false;
        }
        each(lines, "node (\\d++) size: *+0 MB", node -> host.withoutMemory(Integer.parseInt(node.group(1))));
        List<Integer> columns = new ArrayList<>();
        each(
                lines,
                "node {2,}+([\\d ]++)$",
                header -> words(header.group(1)).forEach(id -> columns.add(Integer.valueOf(id))));
        each(
                lines,
                "(\\d++):([\\d\\s]++)$",
                row -> host.distances.put(Integer.valueOf(row.group(1)), distances(columns, row.group(2))));
        return true;
    }

    static Map<Integer, Integer> distances(List<Integer> nodes, String row) {
        List<String> values = words(row);
        Map<Integer, Integer> distances = new HashMap<>();
        for (int i = 0; i < Math.min(nodes.size(), values.size()); i++) {
            distances.put(nodes.get(i), Integer.valueOf(values.get(i)));
        }
        return distances;
    }

    static boolean status(List<String> lines, HostFacts host) {
        each(lines, "Mems_allowed_list:(.*)", nodes -> host.allowedNodes = Optional.of(CpuSet.parse(nodes.group(1))));
        return each(lines, "Cpus_allowed_list:(.*)", cpus -> host.allow(CpuSet.parse(cpus.group(1))))
                || each(lines, "Cpus_allowed:(.*)", cpus -> host.allow(CpuSet.parseMask(cpus.group(1))));
    }

    private static boolean environment(List<String> lines, HostFacts host) {
        List<Matcher> variables = lines.stream()
                .map(line -> VARIABLE.matcher(line.strip()))
                .filter(Matcher::matches)
                .toList();
        variables.forEach(variable ->
                host.environment(variable.group(1), CharMatcher.anyOf("\"'").trimFrom(variable.group(2))));
        return variables.stream().anyMatch(variable -> Visibility.VARIABLES.contains(variable.group(1)))
                || 2 * variables.size() > lines.size();
    }

    /** Returns the vendor of a PCI function, if it is an accelerator. Arguments are four hexadecimal digits. */
    static Optional<Vendor> vendorOf(String vendor, String device, String pciClass) {
        if (vendor.equals("19e5")) {
            return Optional.of(Vendor.ASCEND).filter(any -> device.matches("d(100|500|80.)"));
        }
        return Optional.ofNullable(vendor.equals("10de") ? Vendor.NVIDIA : vendor.equals("1002") ? Vendor.AMD : null)
                .filter(any -> pciClass.matches("0300|0302|0380|1200"));
    }
}
