package dev.rankscope.collectives;

import static java.util.Objects.requireNonNull;

import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.internal.LongColumn;
import dev.rankscope.core.internal.Order;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Pairs one group's sends with its receives. */
final class Transfers {
    private static final int SAMPLE = 32;

    private final Communicator group;
    private final Clocks clocks;

    /** Each global rank's tracks whose calls name no peer, less those that have been paired. */
    private final NavigableMap<Integer, Map<String, Track>> open = new TreeMap<>();

    private final Map<End, Track> addressed = new LinkedHashMap<>();
    private final List<List<Track>> pairs = new ArrayList<>();

    private record End(int rank, int peer, String type) {}

    Transfers(Communicator group, List<Track> tracks, Clocks clocks) {
        this.group = group;
        this.clocks = clocks;
        for (Track track : tracks) {
            CallKind kind = track.kind(0);
            if (kind.peer() >= 0) {
                addressed.put(new End(track.data.rank(), kind.peer(), kind.type()), track);
            } else {
                open.computeIfAbsent(track.data.rank(), rank -> new TreeMap<>()).put(kind.type(), track);
            }
        }
    }

    /** Returns pairs of equally long tracks, whose calls belong together row by row. */
    List<List<Track>> pair() {
        addressed.forEach((end, track) -> {
            Track other = addressed.get(new End(/* rank= */ end.peer, /* peer= */ end.rank, opposite(end.type)));
            if (other != null && end.rank < end.peer) {
                inOrder(track, other);
            }
        });
        List<Integer> chain = List.copyOf(open.keySet());
        if (chain.size() == 2 && group.declared.size() <= 2 && mirrored(chain.get(0), chain.get(1))) {
            tracksOf(chain.get(0))
                    .forEach((type, track) ->
                            inOrder(track, requireNonNull(tracksOf(chain.get(1)).get(opposite(type)))));
        } else if (chain.size() > 1) {
            // Pipeline stages talk to their neighbours, and in interleaved schedules the last to the first.
            for (int i = 0; i < (chain.size() == 2 ? 1 : chain.size()); i++) {
                byEndTimes(tracksOf(chain.get(i)), tracksOf(chain.get((i + 1) % chain.size())));
            }
        }
        return pairs;
    }

    private Map<String, Track> tracksOf(int rank) {
        return requireNonNull(open.get(rank));
    }

    private boolean mirrored(int first, int second) {
        return tracksOf(first).size() == tracksOf(second).size()
                && tracksOf(first).values().stream().allMatch(track -> {
                    Track other = tracksOf(second).get(opposite(track.kind(0).type()));
                    return other != null && Pairing.byStep(track, other).covers(other);
                });
    }

    private static String opposite(String type) {
        return type.equals("send") ? "receive" : type.equals("receive") ? "send" : type;
    }

    /** Messages between two ranks arrive in the order in which they were sent. */
    private void inOrder(Track first, Track second) {
        Pairing pairing = Pairing.byStep(first, second);
        if (!pairing.covers(second)) {
            pairing = new Aligner(first, second).align(clocks.between(first.rank, second.rank));
        }
        // A buffered send does not end with its receive, so on one host the common clock is the better guide.
        String host = first.data.origin().hostId();
        boolean oneClock = !host.isEmpty()
                && host.equals(second.data.origin().hostId())
                && isCausal(first, second, pairing.partner);
        keep(first, second, pairing.partner, oneClock ? 0 : pairing.offset);
    }

    private static boolean isCausal(Track first, Track second, int[] partner) {
        boolean sends = first.kind(0).type().equals("send");
        long tightest = Long.MAX_VALUE;
        for (int i = 0; i < partner.length; i++) {
            if (partner[i] >= 0) {
                tightest = Math.min(
                        tightest,
                        sends ? second.end(partner[i]) - first.start(i) : first.end(i) - second.start(partner[i]));
            }
        }
        return tightest >= 0 && tightest < first.usualGap() / 4;
    }

    private void byEndTimes(Map<String, Track> first, Map<String, Track> second) {
        Optional<String> commonest = first.keySet().stream()
                .filter(type -> second.containsKey(opposite(type)))
                .max(Comparator.comparingInt(
                        type -> requireNonNull(first.get(type)).size()));
        if (commonest.isEmpty()) {
            return;
        }
        OptionalLong found = offset(
                requireNonNull(first.get(commonest.get())), requireNonNull(second.get(opposite(commonest.get()))));
        for (String type : found.isEmpty() ? List.<String>of() : List.copyOf(first.keySet())) {
            Track one = requireNonNull(first.get(type));
            Track other = second.get(opposite(type));
            if (other != null) {
                long offset = found.getAsLong();
                long tolerance = one.usualGap() / 16;
                int[] partner = Pairing.none(one);
                BitSet used = new BitSet();
                for (int i = 0; i < one.size(); i++) {
                    int j = other.nearest(one.end(i) + offset);
                    long late = other.end(j) - offset - one.end(i);
                    if (Math.abs(late) <= tolerance && !used.get(j) && one.nearest(other.end(j) - offset) == i) {
                        partner[i] = j;
                        used.set(j);
                    }
                }
                keep(one, other, partner, offset);
                leave(first, type, one, i -> partner[i] < 0);
                leave(second, opposite(type), other, j -> !used.get(j));
            }
        }
    }

    private static void leave(Map<String, Track> tracks, String type, Track track, IntPredicate unpaired) {
        int[] left = IntStream.range(0, track.size()).filter(unpaired).toArray();
        if (left.length == 0) {
            tracks.remove(type);
        } else {
            tracks.put(type, track.pick(left));
        }
    }

    /** Returns the offset under which many ends coincide, if there is one. */
    private OptionalLong offset(Track first, Track second) {
        LongColumn candidates = new LongColumn();
        clocks.between(first.rank, second.rank).ifPresent(candidates::add);
        for (int part = 1; part <= 4 && candidates.size() != 1; part++) {
            int probe = Math.min(first.size() - 1, (first.size() - 1) * part / 5 + part % 2);
            for (int j = 0; j < second.size(); j++) {
                if (second.step(j) == first.step(probe)) {
                    candidates.add(second.end(j) - first.end(probe));
                }
            }
        }
        long best = 0;
        double bestScore = Double.MAX_VALUE;
        for (long candidate : candidates.toArray()) {
            double score = Arrays.stream(misses(first, second, candidate))
                    .mapToDouble(miss -> Math.log(1_000.0 + miss))
                    .sum();
            if (score < bestScore) {
                bestScore = score;
                best = candidate;
            }
        }
        long[] misses = misses(first, second, best);
        boolean coincide = candidates.size() > 0
                && first.size() > 1
                && Order.select(misses, Math.max(1, misses.length * 2 / 5)) < second.usualGap() / 200;
        return coincide ? OptionalLong.of(best) : OptionalLong.empty();
    }

    private static long[] misses(Track first, Track second, long offset) {
        long[] misses = new long[Math.min(SAMPLE, first.size())];
        for (int k = 0; k < misses.length; k++) {
            // Runs of four, since every other call may be for another neighbour.
            int i = misses.length == first.size() ? k : (first.size() - 4) * (k / 4) / (SAMPLE / 4 - 1) + k % 4;
            long time = first.end(i) + offset;
            misses[k] = Math.abs(second.end(second.nearest(time)) - time);
        }
        return misses;
    }

    private void keep(Track first, Track second, int[] partner, long offset) {
        int[] paired =
                IntStream.range(0, partner.length).filter(i -> partner[i] >= 0).toArray();
        if (paired.length > 0) {
            clocks.tie(first.rank, second.rank, offset);
            pairs.add(List.of(
                    first.pick(paired),
                    second.pick(Arrays.stream(paired).map(i -> partner[i]).toArray())));
        }
    }
}
