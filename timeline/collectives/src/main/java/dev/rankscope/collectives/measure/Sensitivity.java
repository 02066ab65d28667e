package dev.rankscope.collectives.measure;

import com.google.common.collect.ImmutableSortedSet;
import java.util.List;

/**
 * How small a lasting slowdown would have shown.
 *
 * @param detectable the share of own time, on the rank where it is largest
 * @param unjudged the positions of the ranks that have nothing to be compared with
 */
public record Sensitivity(double detectable, ImmutableSortedSet<Integer> unjudged) {
    public static Sensitivity of(Evidence evidence) {
        List<PeerGroup> stages = evidence.stages();
        double detectable = 0;
        ImmutableSortedSet.Builder<Integer> unjudged = ImmutableSortedSet.naturalOrder();
        for (PeerGroup group : evidence.peers()) {
            for (int peer = 0; peer < group.size(); peer++) {
                double share = group.size() == 1
                                && stages.contains(group)
                                && evidence.changes()
                                        .filter(BaselineChanges::hasSameRanks)
                                        .isPresent()
                        ? Thresholds.GUARANTEE_MARGIN * 2 * Math.max(evidence.minimumShare(), Thresholds.STAGE_CHANGE)
                        : group.detectable(peer);
                if (Double.isFinite(share)) {
                    detectable = Math.max(detectable, share);
                } else {
                    unjudged.add(group.rank(peer));
                }
            }
        }
        return new Sensitivity(detectable, unjudged.build());
    }
}
