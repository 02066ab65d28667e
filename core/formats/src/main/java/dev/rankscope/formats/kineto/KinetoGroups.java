package dev.rankscope.formats.kineto;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.formats.chrome.TraceEvent;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The process groups of one trace, from its {@code pg_config} and from the arguments of its calls. */
final class KinetoGroups {
    private static final String BY_ID = "id ";

    private final Map<String, Declared> groups = new LinkedHashMap<>();
    private final Map<String, String> namesById = new HashMap<>();
    private final Set<String> unreadable = new HashSet<>();
    private boolean listed;
    private int largest;

    private record Declared(String role, List<Integer> ranks) {}

    /** Returns what an event calls its group, or the empty string. */
    String of(TraceEvent event) {
        String name = event.argument("Process Group Name").text();
        String id = event.argument("Process Group ID").text();
        String key = name.isEmpty() && !id.isEmpty() ? BY_ID + id : name;
        String ranks = event.argument("Process Group Ranks").text();
        largest = Math.max(largest, event.argument("Group size").integer(0));
        if (!key.isEmpty() && !ranks.isEmpty() && !groups.containsKey(key) && unreadable.add(ranks)) {
            List<Integer> members = members(ranks);
            if (!members.isEmpty()) {
                unreadable.remove(ranks);
                groups.put(
                        key,
                        new Declared(event.argument("Process Group Description").text(), members));
            }
        }
        return key;
    }

    /** Passes the groups on. The configuration wins over the calls, whose lists may be shortened. */
    void declare(Tree config, Predicate<List<Integer>> isOwn, RankRecorder recorder) {
        for (Tree group : config.items()) {
            String name = group.get("pg_name").text();
            List<Integer> ranks = group.get("ranks").text().isEmpty()
                    ? group.get("ranks").naturals()
                    : members(group.get("ranks").text());
            largest = Math.max(largest, group.get("pg_size").integer(0));
            if (!name.isEmpty() && !ranks.isEmpty() && isOwn.test(ranks)) {
                listed = true;
                groups.put(name, new Declared(group.get("pg_desc").text(), ranks));
                namesById.put(BY_ID + group.get("uid").text(), name);
            }
        }
        listed &= config.items().size() == 1
                || config.items().stream()
                        .allMatch(group -> isOwn.test(group.get("ranks").naturals()));
        groups.keySet().removeAll(namesById.keySet());
        groups.forEach(
                (name, group) -> recorder.group(name, group.role.equals("undefined") ? "" : group.role, group.ranks));
        recorder.atLeast(largest);
        namesById.forEach(recorder::groupAlias);
        only().ifPresent(recorder::defaultGroup);
    }

    /** Returns the job's only group, which is that of every call that names none. */
    Optional<String> only() {
        return listed && groups.size() == 1 ? groups.keySet().stream().findFirst() : Optional.empty();
    }

    /** Reads a list such as {@code [0, 2, 4, ..., 62]}. What was cut is restored if the rest has one stride; otherwise nothing is known. */
    private static List<Integer> members(String text) {
        List<Integer> listed = Splitter.on(CharMatcher.inRange('0', '9').negate())
                .splitToStream(text)
                .map(Ints::tryParse)
                .filter(Objects::nonNull)
                .limit(RankRecorder.MAX_RANKS)
                .toList();
        if (!text.contains("...")) {
            return listed;
        }
        if (listed.size() < 3) {
            return List.of();
        }
        int stride = listed.get(1) - listed.get(0);
        int last = listed.get(listed.size() - 1);
        boolean regular = stride > 0
                && last < RankRecorder.MAX_RANKS
                && (last - listed.get(0)) % stride == 0
                && !text.strip().endsWith("...]")
                && IntStream.range(1, listed.size() - 1).allMatch(i -> listed.get(i) - listed.get(i - 1) == stride);
        return regular
                ? IntStream.iterate(listed.get(0), rank -> rank <= last, rank -> rank + stride)
                        .boxed()
                        .toList()
                : List.of();
    }

    /** Notes that the job has at least so many ranks. */
    void atLeast(int ranks) {
        largest = Math.max(largest, ranks);
    }
}
