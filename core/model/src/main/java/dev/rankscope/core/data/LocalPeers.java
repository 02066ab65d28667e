package dev.rankscope.core.data;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns the peers that a profiler counts within a group into global ranks. Frameworks order a group's members by rank,
 * so this works wherever all of them were captured; elsewhere the peers stay unknown.
 */
final class LocalPeers {
    private final Map<String, List<Integer>> members = new HashMap<>();

    /** Takes the ranks in ascending order. */
    LocalPeers(List<RankData> ranks) {
        if (ranks.stream().noneMatch(LocalPeers::hasAny)) {
            return;
        }
        for (RankData rank : ranks) {
            rank.calls().kinds().stream()
                    .flatMap(kind -> kind.group().stream())
                    .distinct()
                    .forEach(group -> members.computeIfAbsent(group, unseen -> new ArrayList<>())
                            .add(rank.rank()));
        }
        // A missing member shifts the positions, so that some rank then names itself or a position past the end.
        for (RankData rank : ranks) {
            for (CallKind kind : rank.calls().kinds()) {
                List<Integer> group = members.getOrDefault(kind.group().orElse(""), List.of());
                if (kind.localPeer() >= group.size()
                        || (kind.localPeer() >= 0 && group.get(kind.localPeer()) == rank.rank())) {
                    members.remove(kind.group().orElse(""));
                }
            }
        }
    }

    private static boolean hasAny(RankData rank) {
        return rank.calls().kinds().stream().anyMatch(kind -> kind.localPeer() >= 0);
    }

    RankData resolve(RankData rank) {
        return !hasAny(rank)
                ? rank
                : rank.withCalls(rank.calls().withKinds(kind -> {
                    List<Integer> group = members.getOrDefault(kind.group().orElse(""), List.of());
                    return kind.localPeer() < 0
                            ? kind
                            : kind.withPeer(kind.localPeer() < group.size() ? group.get(kind.localPeer()) : -1);
                }));
    }
}
