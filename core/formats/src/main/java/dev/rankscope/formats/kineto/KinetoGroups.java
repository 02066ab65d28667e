package dev.rankscope.formats.kineto;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.formats.chrome.TraceEvent;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The process groups of one trace, from its {@code pg_config} and from the arguments of its calls. */
final class KinetoGroups {
    private static final String BY_ID = "id ";

    private final Map<String, Declared> groups = new LinkedHashMap<>();
    private final Map<String, String> namesById = new HashMap<>();
    private boolean listed;

    private record Declared(String role, List<Integer> ranks) {}

    /** Returns what an event calls its group, or the empty string. */
    String of(TraceEvent event) {
        String name = event.argument("Process Group Name").text();
        String id = event.argument("Process Group ID").text();
        String key = name.isEmpty() && !id.isEmpty() ? BY_ID + id : name;
        String ranks = event.argument("Process Group Ranks").text();
        if (!key.isEmpty() && !groups.containsKey(key) && !ranks.contains("...")) {
            List<Integer> members = Splitter.on(CharMatcher.inRange('0', '9').negate())
                    .splitToStream(ranks)
                    .map(Ints::tryParse)
                    .filter(Objects::nonNull)
                    .limit(RankRecorder.MAX_RANKS)
                    .toList();
            if (!members.isEmpty()) {
                groups.put(
                        key,
                        new Declared(event.argument("Process Group Description").text(), members));
            }
        }
        return key;
    }

    /** Passes the groups on. The configuration wins over the calls, whose lists may be shortened. */
    void declare(Tree config, RankRecorder recorder) {
        for (Tree group : config.items()) {
            String name = group.get("pg_name").text();
            List<Integer> ranks = group.get("ranks").naturals();
            if (!name.isEmpty() && !ranks.isEmpty()) {
                listed = true;
                groups.put(name, new Declared(group.get("pg_desc").text(), ranks));
                namesById.put(BY_ID + group.get("uid").text(), name);
            }
        }
        groups.keySet().removeAll(namesById.keySet());
        groups.forEach(
                (name, group) -> recorder.group(name, group.role.equals("undefined") ? "" : group.role, group.ranks));
        namesById.forEach(recorder::groupAlias);
        only().ifPresent(recorder::defaultGroup);
    }

    /** Returns the job's only group, which is that of every call that names none. */
    Optional<String> only() {
        return listed && groups.size() == 1 ? groups.keySet().stream().findFirst() : Optional.empty();
    }
}
