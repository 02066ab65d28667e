package dev.rankscope.core.job;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongArrayList;
import dev.rankscope.core.data.CallKind;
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
final class SendReceivePairing {
    private static final int SAMPLE = 32;

    private final Communicator group;
    private final ClockModel.Builder clocks;

    /** Each global rank's sequences whose calls name no peer, less those that have been paired. */
    private final NavigableMap<Integer, Map<String, CallSequence>> open = new TreeMap<>();

    private final Map<End, CallSequence> addressed = new LinkedHashMap<>();
    private final List<List<CallSequence>> pairs = new ArrayList<>();

    private record End(int rank, int peer, String type) {}

    SendReceivePairing(Communicator group, List<CallSequence> sequences, ClockModel.Builder clocks) {
        this.group = group;
        this.clocks = clocks;
        for (CallSequence sequence : sequences) {
            CallKind kind = sequence.kind(0);
            if (kind.peer().isPresent()) {
                addressed.put(new End(sequence.data.rank(), kind.peer().getAsInt(), kind.type()), sequence);
            } else {
                open.computeIfAbsent(sequence.data.rank(), rank -> new TreeMap<>())
                        .put(kind.type(), sequence);
            }
        }
    }

    /** Returns pairs of equally long sequences, whose calls belong together row by row. */
    List<List<CallSequence>> pair() {
        addressed.forEach((end, sequence) -> {
            CallSequence other = addressed.get(new End(/* rank= */ end.peer, /* peer= */ end.rank, opposite(end.type)));
            if (other != null && end.rank < end.peer) {
                inOrder(sequence, other);
            }
        });
        List<Integer> chain = List.copyOf(open.keySet());
        if (chain.size() == 2 && group.declared().size() <= 2 && mirrored(chain.get(0), chain.get(1))) {
            sequencesOf(chain.get(0))
                    .forEach((type, sequence) -> inOrder(
                            sequence, requireNonNull(sequencesOf(chain.get(1)).get(opposite(type)))));
        } else if (chain.size() > 1) {
            // Pipeline stages talk to their neighbours, and in interleaved schedules the last to the first.
            for (int i = 0; i < (chain.size() == 2 ? 1 : chain.size()); i++) {
                byEndTimes(sequencesOf(chain.get(i)), sequencesOf(chain.get((i + 1) % chain.size())));
            }
        }
        return pairs;
    }

    private Map<String, CallSequence> sequencesOf(int rank) {
        return requireNonNull(open.get(rank));
    }

    private boolean mirrored(int first, int second) {
        return sequencesOf(first).size() == sequencesOf(second).size()
                && sequencesOf(first).values().stream().allMatch(sequence -> {
                    CallSequence other =
                            sequencesOf(second).get(opposite(sequence.kind(0).type()));
                    return other != null && Pairing.byStep(sequence, other).covers(other);
                });
    }

    private static String opposite(String type) {
        return type.equals("send") ? "receive" : type.equals("receive") ? "send" : type;
    }

    /** Messages between two ranks arrive in the order in which they were sent. */
    private void inOrder(CallSequence first, CallSequence second) {
        Pairing pairing = Pairing.byStep(first, second);
        if (!pairing.covers(second)) {
            pairing = new SequenceAligner(first, second).align(clocks.between(first.position, second.position));
        }
        // A buffered send does not end with its receive, so on one host the common clock is the better guide.
        Optional<String> host = first.data.origin().hostId();
        boolean oneClock = host.isPresent()
                && host.equals(second.data.origin().hostId())
                && isCausal(first, second, pairing.partner);
        keep(first, second, pairing.partner, oneClock ? 0 : pairing.offset);
    }

    private static boolean isCausal(CallSequence first, CallSequence second, int[] partner) {
        boolean sends = first.kind(0).type().equals("send");
        long tightest = Long.MAX_VALUE;
        for (int i = 0; i < partner.length; i++) {
            if (partner[i] >= 0) {
                tightest = Math.min(
                        tightest,
                        sends ? second.end(partner[i]) - first.start(i) : first.end(i) - second.start(partner[i]));
            }
        }
        return tightest >= 0 && tightest < MatchingThresholds.GAP_SLACK * first.usualGap();
    }

    private void byEndTimes(Map<String, CallSequence> first, Map<String, CallSequence> second) {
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
            CallSequence one = requireNonNull(first.get(type));
            CallSequence other = second.get(opposite(type));
            if (other != null) {
                long offset = found.getAsLong();
                long tolerance = (long) (MatchingThresholds.NEIGHBOUR_SLACK * one.usualGap());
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

    private static void leave(
            Map<String, CallSequence> sequences, String type, CallSequence sequence, IntPredicate unpaired) {
        int[] left = IntStream.range(0, sequence.size()).filter(unpaired).toArray();
        if (left.length == 0) {
            sequences.remove(type);
        } else {
            sequences.put(type, sequence.pick(left));
        }
    }

    /** Returns the offset under which many ends coincide, if there is one. */
    private OptionalLong offset(CallSequence first, CallSequence second) {
        LongArrayList candidates = new LongArrayList();
        clocks.between(first.position, second.position).ifPresent(candidates::add);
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
                    .mapToDouble(miss -> Math.log((double) MatchingThresholds.RESOLUTION + miss))
                    .sum();
            if (score < bestScore) {
                bestScore = score;
                best = candidate;
            }
        }
        long[] misses = misses(first, second, best);
        boolean coincide = candidates.size() > 0
                && first.size() > 1
                && Order.select(misses, Math.max(1, (int) (MatchingThresholds.COINCIDING_SHARE * misses.length)))
                        < MatchingThresholds.COINCIDENCE * second.usualGap();
        return coincide ? OptionalLong.of(best) : OptionalLong.empty();
    }

    private static long[] misses(CallSequence first, CallSequence second, long offset) {
        long[] misses = new long[Math.min(SAMPLE, first.size())];
        for (int k = 0; k < misses.length; k++) {
            // Runs of four, since every other call may be for another neighbour.
            int i = misses.length == first.size() ? k : (first.size() - 4) * (k / 4) / (SAMPLE / 4 - 1) + k % 4;
            long time = first.end(i) + offset;
            misses[k] = Math.abs(second.end(second.nearest(time)) - time);
        }
        return misses;
    }

    private void keep(CallSequence first, CallSequence second, int[] partner, long offset) {
        int[] paired =
                IntStream.range(0, partner.length).filter(i -> partner[i] >= 0).toArray();
        if (paired.length > 0) {
            clocks.tie(first, second, partner, offset);
            pairs.add(List.of(
                    first.pick(paired),
                    second.pick(Arrays.stream(paired).map(i -> partner[i]).toArray())));
        }
    }
}
