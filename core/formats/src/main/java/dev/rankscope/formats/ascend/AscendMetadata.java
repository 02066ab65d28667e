package dev.rankscope.formats.ascend;

import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.internal.Tree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The job's groups as Ascend states them. Its files know one group by name, by a hash of that, or by a tag. */
final class AscendMetadata {
    private final RankRecorder recorder;
    private final int member;
    private final Map<String, String> namesByHash = new HashMap<>();

    /** {@code member} is the rank whose groups are kept, where a file has those of several; otherwise -1. */
    AscendMetadata(RankRecorder recorder, int member) {
        this.member = member;
        this.recorder = recorder;
    }

    /** Takes an entry of {@code META_DATA} or of {@code profiler_metadata.json}. */
    void read(String key, Tree value) {
        if (key.equals("distributed_args")) {
            recorder.worldSize(value.get("world_size").integer(0));
        } else if (key.equals("parallel_group_info")) {
            value.fields().forEach((name, info) -> {
                List<Integer> ranks = info.get("global_ranks").naturals();
                if (!ranks.isEmpty() && (member < 0 || ranks.contains(member))) {
                    recorder.group(named(name), info.get("group_name").text(), ranks);
                }
            });
        }
    }

    /** Notes a group's full name, and returns it. */
    String named(String name) {
        namesByHash.put(HcclNames.hash(name), name);
        return name;
    }

    String ofHash(String hash) {
        return namesByHash.computeIfAbsent(hash, unnamed -> unnamed);
    }

    /** Tags of different groups can collide, so a tag is replaced by the name or hash behind it where one is known. */
    String ofTag(String tag) {
        List<String> fitting = namesByHash.entrySet().stream()
                .filter(group -> group.getKey().endsWith(tag))
                .map(Map.Entry::getValue)
                .toList();
        return fitting.size() == 1 ? fitting.get(0) : tag;
    }
}
