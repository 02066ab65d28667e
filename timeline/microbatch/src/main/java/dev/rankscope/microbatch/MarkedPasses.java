package dev.rankscope.microbatch;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.rankscope.core.data.Slices;
import dev.rankscope.core.internal.Order;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cuts a task of a backend that marks its forward passes. Each method returns how many slices fitted no pass. */
final class MarkedPasses {
    private MarkedPasses() {}

    static int megatron(Window window, PassSink sink) {
        MegatronMachine machine = new MegatronMachine(sink);
        for (int i = window.from(); i < window.to(); i++) {
            if (window.mark(i) == Mark.BLOCK) {
                machine.block(window.start(i), window.end(i));
            } else if (window.mark(i) == Mark.LAYER) {
                machine.layer(window.start(i), window.end(i));
            }
        }
        return machine.finish();
    }

    /** Serves FSDP and DDP, whose forward slices differ only in name. */
    static int wrapped(Window window, Mark forward, PassSink sink) {
        FsdpMachine machine = new FsdpMachine(sink);
        for (int i = window.from(); i < window.to(); i++) {
            if (window.mark(i) == forward) {
                machine.forward(window.start(i), window.end(i));
            } else {
                backward(machine, window, i);
            }
        }
        return machine.finish();
    }

    /** No slice spans FSDP2's forward, so one is made from its first and last hooks. */
    static int fsdp2(Window window, PassSink sink) {
        FsdpMachine machine = new FsdpMachine(sink);
        int begin = -1;
        long end = 0;
        for (int i = window.from(); i <= window.to(); i++) {
            Mark mark = i < window.to() ? window.mark(i) : Mark.FSDP2_BEGIN;
            if (begin >= 0 && (mark == Mark.FSDP2_END || mark == Mark.FSDP2_INNER_END)) {
                end = window.end(i);
            }
            // A root without parameters has no hook of its own at the end.
            if (begin >= 0 && (mark == Mark.FSDP2_END || mark == Mark.FSDP2_BEGIN || mark == Mark.AUTOGRAD)) {
                machine.forward(window.start(begin), end);
                begin = -1;
            }
            if (i < window.to() && mark == Mark.FSDP2_BEGIN) {
                begin = i;
                end = window.end(i);
            } else if (i < window.to() && begin < 0) {
                backward(machine, window, i);
            }
        }
        return machine.finish();
    }

    private static void backward(FsdpMachine machine, Window window, int slice) {
        switch (window.mark(slice)) {
            case AUTOGRAD -> machine.autograd(window.start(slice), window.end(slice));
            case HAND_OVER -> machine.handOver(window.start(slice), window.end(slice));
            // In a pipeline one backward can follow another, with only a send or receive between them.
            case EXCHANGE -> machine.handOver(window.start(slice), window.start(slice));
            default -> {}
        }
    }

    /** Without named passes, one of Megatron's runs from the last transfer up to the send of its result. */
    static int ranges(Window window, PassSink sink) {
        boolean named = window.marksByName().contains(Mark.NAMED_FORWARD);
        long done = Long.MIN_VALUE;
        int orphans = 0;
        for (int i = window.from(); i < window.to(); i++) {
            Mark mark = window.mark(i);
            if (window.start(i) < done) {
                continue;
            }
            if (named && (mark == Mark.NAMED_FORWARD || mark == Mark.NAMED_BACKWARD)) {
                sink.pass(mark == Mark.NAMED_FORWARD ? Phase.FORWARD : Phase.BACKWARD, window.start(i), window.end(i));
                done = window.end(i);
            } else if (!named && (mark == Mark.SEND_FORWARD || mark == Mark.SEND_BACKWARD)) {
                if (done == Long.MIN_VALUE) {
                    orphans++;
                } else {
                    sink.pass(mark == Mark.SEND_FORWARD ? Phase.FORWARD : Phase.BACKWARD, done, window.start(i));
                }
                done = window.end(i);
            } else if (!named && mark == Mark.OTHER_TRANSFER) {
                // The interleaved schedule sends the results of several passes at once.
                orphans += window.slices().name(i).contains("send_") ? 1 : 0;
                done = window.end(i);
            }
        }
        return orphans;
    }

    /** A schedule's ranges include the wait for the neighbour, so each is trimmed to the operators in it. */
    static int scheduled(Window window, PassSink sink) {
        long done = Long.MIN_VALUE;
        for (int range = window.from(); range < window.to(); range++) {
            List<Phase> phases = switch (window.mark(range)) {
                case PIPELINE_FORWARD -> List.of(Phase.FORWARD);
                case PIPELINE_BACKWARD -> List.of(Phase.BACKWARD);
                case PIPELINE_WEIGHT -> List.of(Phase.WEIGHT);
                case PIPELINE_BOTH -> List.of(Phase.FORWARD, Phase.BACKWARD);
                default -> List.of();
            };
            if (!phases.isEmpty() && window.start(range) >= done) {
                done = window.end(range);
                for (Phase phase : phases) {
                    trim(window, range, phase, sink);
                }
            }
        }
        return 0;
    }

    /** Where a range holds a forward and a backward, the forward is what precedes the first autograd slice. */
    private static void trim(Window window, int range, Phase phase, PassSink sink) {
        Slices slices = window.slices();
        long end = window.end(range);
        long first = Long.MAX_VALUE;
        long last = Long.MIN_VALUE;
        for (int i = range + 1; i < window.to() && window.start(i) < end; i++) {
            if (phase == Phase.FORWARD && window.mark(range) == Mark.PIPELINE_BOTH && window.mark(i) == Mark.AUTOGRAD) {
                end = window.start(i);
                break;
            }
            boolean work = phase == Phase.FORWARD
                    ? slices.isOutermostOperator(i)
                            && slices.thread(i) == slices.thread(range)
                            && window.mark(i) != Mark.EXCHANGE
                    : window.mark(i) == Mark.AUTOGRAD;
            if (work) {
                first = Math.min(first, window.start(i));
                last = Math.max(last, Math.min(end, window.end(i)));
            } else if (slices.name(i).equals("c10d::recv_") && last - first < (end - window.start(range)) / 10) {
                first = Long.MAX_VALUE; // What came before the receive only prepared it.
            }
        }
        sink.pass(phase, first < last ? first : window.start(range), first < last ? last : end);
    }

    /** Joins the forwards of several wrapped modules, where every backward follows the same number of them. */
    static List<Pass> joinModules(List<Pass> passes) {
        int modules = Iterables.indexOf(passes, pass -> pass.phase() == Phase.BACKWARD);
        if (modules < 2
                || passes.size() % (modules + 1) != 0
                || IntStream.range(0, passes.size())
                        .anyMatch(i -> (passes.get(i).phase() == Phase.BACKWARD) != (i % (modules + 1) == modules))) {
            return passes;
        }
        return Lists.partition(passes, modules + 1).stream()
                .flatMap(batch -> Stream.of(
                        new Pass(
                                Phase.FORWARD,
                                batch.get(0).start(),
                                batch.get(modules - 1).end()),
                        batch.get(modules)))
                .toList();
    }

    /**
     * Drops the pieces of a forward whose outer slice was cut off by the start or end of the capture. They show as
     * forwards with no submodule inside, at an edge of a trace whose other forwards have some.
     */
    static List<Pass> withoutFragments(List<Pass> passes, Window window, Window trace) {
        Predicate<Pass> hasSubmodules = pass -> IntStream.range(
                                Order.floor(trace.to(), trace::start, pass.start() - 1) + 1,
                                Order.floor(trace.to(), trace::start, pass.end() - 1) + 1)
                        .filter(i -> trace.mark(i) == Mark.FSDP_FORWARD)
                        .limit(2)
                        .count()
                == 2;
        List<Pass> forwards =
                passes.stream().filter(pass -> pass.phase() == Phase.FORWARD).toList();
        int first = Iterables.indexOf(forwards, hasSubmodules::test);
        if (first < 0) {
            return passes;
        }
        int last = forwards.size() - Iterables.indexOf(Lists.reverse(forwards), hasSubmodules::test);
        if (!forwards.subList(first, last).stream().allMatch(hasSubmodules)) {
            return passes;
        }
        Set<Pass> fragments = new HashSet<>(window.from() == 0 ? forwards.subList(0, first) : List.of());
        fragments.addAll(window.to() == trace.to() ? forwards.subList(last, forwards.size()) : List.of());
        return passes.stream().filter(pass -> !fragments.contains(pass)).toList();
    }
}
