package dev.rankscope.advisor.read;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Device;
import dev.rankscope.advisor.HostThread;
import dev.rankscope.advisor.Role;
import dev.rankscope.advisor.Vendor;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads threads from {@code ps} output and from MindStudio Insight's CSV. */
final class ThreadListings {
    /** Insight does not quote the commas in its two CPU lists, so the cells are found by their shape. */
    private static final Pattern INSIGHT_ROW = Pattern.compile(
            "(-|\\d++),(?:-|(\\d*+)(?:\\[([^]]*+)])?),(\\d++)(?:\\([^)]*+\\))?,.*?,(\\d++)(?:\\([^)]*+\\))?,(.*?),(?:-|\\d++),([\\d,-]*+)");

    private ThreadListings() {}

    private static void insightRow(Matcher row, HostFacts host) {
        int device = requireNonNullElse(Ints.tryParse(row.group(1)), -1);
        if (device >= 0) {
            host.device(Device.of(device, Vendor.ASCEND)
                    .near(CpuSet.parse(Strings.nullToEmpty(row.group(3))))
                    .onNode(requireNonNullElse(Ints.tryParse(Strings.nullToEmpty(row.group(2))), -1)));
        }
        host.thread(new HostThread(
                Integer.parseInt(row.group(4)),
                Integer.parseInt(row.group(5)),
                row.group(6),
                device,
                -1,
                row.group(7).equals("-") ? CpuSet.NONE : CpuSet.parse(row.group(7))));
    }

    static boolean read(List<String> lines, HostFacts host) {
        int insight = Iterables.indexOf(lines, line -> Ascii.toUpperCase(line).contains("NPU_ID"));
        if (insight >= 0) {
            for (String line : lines.subList(insight + 1, lines.size())) {
                String cells = Descriptions.plainCells(Ascii.truncate(line, 2000, "?"));
                if (cells.matches("[-\\d].*")) {
                    Matcher row = INSIGHT_ROW.matcher(cells);
                    checkArgument(row.matches(), "the thread '%s' is malformed", Ascii.truncate(line, 80, "..."));
                    insightRow(row, host);
                }
            }
            return true;
        }
        int header = Iterables.indexOf(
                lines,
                line -> line.length() < 300
                        && line.matches(
                                "(?=.*\\bPID\\b)(?=.*\\b(?:TID|SPID|LWP)\\b)[^,]*\\s(?:COMMAND|CMD|COMM)\\s*+"));
        if (header < 0) {
            return false;
        }
        List<String> names = Descriptions.words(lines.get(header));
        int tid = Iterables.indexOf(names, name -> name.matches("TID|SPID|LWP"));
        checkArgument(tid >= 0 && names.contains("PID"), "its header names no thread id");
        for (String line : lines.subList(header + 1, lines.size())) {
            List<String> cells = Splitter.on(CharMatcher.whitespace())
                    .omitEmptyStrings()
                    .trimResults()
                    .limit(names.size())
                    .splitToList(line);
            if (cells.size() == names.size() && Ints.tryParse(cells.get(tid)) != null) {
                host.thread(new HostThread(
                        Integer.parseInt(cells.get(names.indexOf("PID"))),
                        Integer.parseInt(cells.get(tid)),
                        cells.get(names.size() - 1),
                        -1,
                        -1,
                        CpuSet.NONE));
            }
        }
        // A listing of the whole machine has other programs too, which no plan may move.
        Set<Integer> training = host.threads.values().stream()
                .filter(thread -> thread.role() == Role.SQ_TASK
                        || thread.name().matches("(?i)(pt_|acl_thread|release_thread|hccl|nccl|cuda).*"))
                .map(HostThread::pid)
                .collect(toImmutableSet());
        if (host.threads.values().stream().map(HostThread::pid).distinct().count() > 1) {
            host.threads.values().removeIf(thread -> thread.allowed().isEmpty() && !training.contains(thread.pid()));
        }
        return true;
    }
}
