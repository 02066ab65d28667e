package dev.rankscope.collectives.detect;

import dev.rankscope.collectives.measure.PeerGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A step in which a peer took far longer than both its peers and its own habit. */
record OddStep(PeerGroup group, int peer, int step, double excess) {

    /** Returns the odd steps of each peer that has any, less the ranks whose excess is already accounted for. */
    static Map<Integer, List<OddStep>> byPeer(PeerGroup group, Set<Integer> accountedFor) {
        Map<Integer, List<OddStep>> byPeer = new TreeMap<>();
        for (int peer = 0;
                peer < group.size()
                        && group.size() > 1
                        && (!group.workVaries() || group.times().hasKernels());
                peer++) {
            int who = peer;
            if (!accountedFor.contains(group.rank(peer))) {
                double[] excess = group.steady().bySteps(peer);
                double[] busy = group.busy().bySteps(peer);
                group.outliers(peer).stream()
                        .filter(step -> 2 * group.contention(who, IntStream.of(step)) < excess[step]
                                || 2 * busy[step] < excess[step])
                        .forEach(step -> byPeer.computeIfAbsent(who, none -> new ArrayList<>())
                                .add(new OddStep(group, who, step, excess[step])));
            }
        }
        return byPeer;
    }

    /** Returns whether most of the excess of one peer's odd steps is kernel time. */
    static boolean inKernels(List<OddStep> steps) {
        OddStep first = steps.get(0);
        double[] busy = first.group.busy().bySteps(first.peer);
        return first.group.times().hasKernels()
                && !first.group.workVaries()
                && 2 * steps.stream().mapToDouble(odd -> busy[odd.step]).sum()
                        > steps.stream().mapToDouble(OddStep::excess).sum();
    }
}
