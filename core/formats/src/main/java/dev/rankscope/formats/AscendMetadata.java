package dev.rankscope.formats;

import com.google.common.collect.ImmutableSortedSet;
import dev.rankscope.core.data.Group;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.internal.Tree;
import java.util.HashMap;
import java.util.Map;

/** The job's layout as Ascend states it, in a database or in {@code profiler_metadata.json}. */
final class AscendMetadata {
    private final RankRecorder recorder;
    private final Map<String, Group> byHash = new HashMap<>();

    AscendMetadata(RankRecorder recorder) {
        this.recorder = recorder;
    }

    void read(String key, Tree value) {
        if (key.equals("distributed_args")) {
            recorder.worldSize(value.get("world_size").integer(0));
        } else if (key.equals("parallel_group_info")) {
            value.fields().forEach((name, info) -> {
                Group group = new Group(
                        name,
                        info.get("group_name").text(),
                        ImmutableSortedSet.copyOf(info.get("global_ranks").naturals()));
                if (!group.ranks().isEmpty()) {
                    byHash.put(HcclNames.hash(name), group);
                    recorder.group(name, group.role(), group.ranks());
                }
            });
        }
    }
}
