package dev.rankscope.collectives.measure;

import com.google.common.primitives.Doubles;
import java.util.stream.IntStream;

/** How far each of some peers exceeds the others in one measure, and whether noise could explain it. Immutable. */
public final class PeerComparison {
    /** Student's t is normal, for all purposes here, from this many degrees of freedom. */
    private static final int MANY_DEGREES = 200;

    /** Factor by which a trimmed mean's variance exceeds a plain mean's, for normal noise. Principle. */
    private static final double TRIMMED_VARIANCE = 1.05;

    /** Degrees of freedom in one step-to-step change, since neighbouring changes share a step. Tuned. */
    private static final double DEGREES_PER_CHANGE = 0.75;

    /** Peers. The narrowest half of so few is about half as wide as their true quartiles, and is corrected for that. Principle. */
    private static final double FEW_PEERS_BIAS = 4;

    /** Factor on the noise that distances from the median give: the square root of 2 for a difference, and a fifth for its bias. Tuned. */
    private static final double SPREAD_ALLOWANCE = 1.7;

    private final double[][] values;
    private final int peers;
    private final int steps;
    private final double[] centre;
    private final double[] normal;
    private final double level;
    private final double[] usual;
    private final double noise;
    private final int normalPeers;
    private final double critical;
    private final double spread;
    private final boolean onDevice;
    private final boolean oneStep;

    /**
     * {@code values} has a row for each peer and a column for each step, and {@code ranks} is the job's size. {@code
     * onDevice} says that they are times of a device, which are far steadier than a host's.
     */
    PeerComparison(double[][] values, int ranks, boolean onDevice) {
        this.values = values;
        this.onDevice = onDevice;
        peers = values.length;
        steps = values[0].length;
        centre = Samples.of(steps, step -> {
            double[] column = Samples.sorted(Samples.of(peers, peer -> values[peer][step]));
            return column.length < Math.min(2, peers) ? Double.NaN : Samples.trimmedMean(column, Thresholds.PEER_TRIM);
        });
        double[] means = Samples.of(peers, peer -> Samples.trimmedMean(fromCentre(peer), Thresholds.STEP_TRIM));
        // Changes from step to step show the noise whatever the peers' levels.
        int[] known = IntStream.range(0, steps)
                .filter(step -> !Double.isNaN(centre[step]))
                .toArray();
        double[] changes = Samples.sorted(Samples.of(peers * Math.max(0, known.length - 1), i -> {
            int from = known[i / peers];
            int to = known[i / peers + 1];
            return Math.abs(values[i % peers][to] - centre[to] - values[i % peers][from] + centre[from]);
        }));
        oneStep = Samples.count(centre) == 1;
        noise = oneStep ? noiseAmong(Samples.sorted(means)) : noiseIn(changes);
        critical = Samples.critical(
                Thresholds.FALSE_ALARM / ranks,
                oneStep ? peers - 2 : (int) Math.round(DEGREES_PER_CHANGE * changes.length * (peers - 1) / peers));

        double highestNormal = Samples.quantile(means, Thresholds.REFERENCE_QUANTILE)
                + Math.max(
                        Thresholds.NORMAL_SIGMAS * noise / Math.sqrt(steps),
                        Thresholds.NORMAL_SHARE * Samples.median(centre));
        double[] ordinary = Samples.sorted(
                Samples.of(peers, peer -> means[peer] <= highestNormal || peers == 1 ? means[peer] : Double.NaN));
        double base = Samples.mean(ordinary);
        normalPeers = ordinary.length;
        usual = Samples.of(peers, peer -> means[peer] - base);
        normal = Samples.of(steps, step -> {
            double among = Samples.median(
                    Samples.of(peers, peer -> means[peer] <= highestNormal ? values[peer][step] : Double.NaN));
            return Double.isNaN(among) || Double.isNaN(centre[step]) ? centre[step] + base : among;
        });
        level = Samples.trimmedMean(normal, Thresholds.STEP_TRIM);
        spread = healthySpread(ranks);
    }

    private double[] fromCentre(int peer) {
        return Samples.of(steps, step -> values[peer][step] - centre[step]);
    }

    /** In one step, the half of the peers that agree best show the noise. Two peers show none. */
    private static double noiseAmong(double[] levels) {
        int half = Math.max(Math.min(3, levels.length - 1), (levels.length + 1) / 2);
        double narrowest = IntStream.rangeClosed(0, levels.length - half)
                .mapToDouble(first -> half < 1 ? 0 : levels[first + half - 1] - levels[first])
                .min()
                .orElse(0);
        return narrowest / Samples.QUARTILES_TO_SIGMA * (1 + FEW_PEERS_BIAS / levels.length);
    }

    /** Clipping keeps spikes out of the estimate. */
    private double noiseIn(double[] changes) {
        double scale = Samples.MAD_TO_SIGMA * Samples.median(changes);
        if (steps >= Thresholds.STEPS_FOR_SPREAD) {
            // Each odd step spoils two changes but only one distance from the usual, which helps where peers are few.
            double[] middles = Samples.of(peers, peer -> Samples.median(fromCentre(peer)));
            double distance = Samples.median(Samples.of(
                    peers * steps,
                    i -> Math.abs(values[i % peers][i / peers] - centre[i / peers] - middles[i % peers])));
            scale = Math.min(scale, SPREAD_ALLOWANCE * Samples.MAD_TO_SIGMA * distance);
            // A peer that is slow every other step moves the centre too. The steady ones then show the noise by
            // themselves.
            double steady = Samples.MAD_TO_SIGMA
                    * Samples.lowerMedian(Samples.of(
                            peers,
                            peer -> Samples.median(Samples.of(
                                    steps - 1, step -> Math.abs(values[peer][step + 1] - values[peer][step])))));
            if (Thresholds.STEADY_PEERS * steady < scale) {
                return steady / Math.sqrt(2);
            }
        }
        double clip = Thresholds.CLIP_SIGMAS * scale;
        double square = Samples.mean(Samples.of(
                changes.length, i -> changes[i] > 2 * clip ? Double.NaN : Math.pow(Math.min(clip, changes[i]), 2)));
        return Math.sqrt((Double.isNaN(square) ? clip * clip : square) / 2 * peers / Math.max(1, peers - 1));
    }

    /** In a large job, healthy devices differ enough for the slowest to stand out. The faster half shows by how much. */
    private double healthySpread(int ranks) {
        if (peers < Thresholds.CROWD || 3 * normalPeers <= 2 * peers) {
            return 0;
        }
        double middle = Samples.median(usual);
        double below =
                Samples.median(Samples.of(peers, peer -> usual[peer] <= middle ? middle - usual[peer] : Double.NaN));
        return Samples.critical(Thresholds.FALSE_ALARM / ranks, MANY_DEGREES) * Samples.MAD_TO_SIGMA * below;
    }

    /** Returns what a normal peer takes in a step. */
    public double normal(int step) {
        return normal[step];
    }

    /** Returns what a normal peer takes in a usual step. */
    public double level() {
        return level;
    }

    /** Returns a peer's usual excess over a normal one. */
    public double usual(int peer) {
        return usual[peer];
    }

    /** Returns the deviation of one peer's time in one step. */
    public double noise() {
        return noise;
    }

    /** Returns a peer's excess in each step. */
    public double[] bySteps(int peer) {
        return Samples.of(steps, step -> values[peer][step] - normal[step]);
    }

    /** Returns the smallest lasting excess that counts for a peer, by a one-sided t-test; NaN if it has too few steps. */
    double threshold(int peer, double floor, double caution) {
        int known = Samples.count(bySteps(peer));
        double error = error(peer);
        if (peers < 2 || known < (oneStep ? 1 : 2)) {
            return Double.NaN;
        }
        double least = Math.max(floor, Double.isNaN(spread) ? 0 : spread);
        double obvious = Math.max(
                (onDevice ? Thresholds.ONE_STEP_FEW_PEERS : Thresholds.OBVIOUS_SLOWDOWN) * level,
                Thresholds.OBVIOUS_SIGMAS * error);
        if (oneStep) {
            double share = !onDevice
                    ? Thresholds.ONE_STEP_ON_HOST
                    : peers < Thresholds.ONE_STEP_PEERS ? Thresholds.ONE_STEP_FEW_PEERS : 0;
            return Doubles.max(least, share * level, Math.min(critical, Thresholds.ONE_STEP_SIGMAS) * error);
        }
        return Math.max(least, caution * Math.min(critical * error, obvious));
    }

    /** Returns the standard error of a peer's usual excess. */
    double error(int peer) {
        return noise * Math.sqrt((TRIMMED_VARIANCE + 1.0 / Math.max(1, normalPeers)) / Samples.count(bySteps(peer)));
    }

    /** Returns whether the peers have only one complete step. */
    public boolean isOneStep() {
        return oneStep;
    }

    /** Returns whether a peer is slower in most steps, by more than {@code floor} and more than noise explains. */
    boolean isLasting(int peer, double floor, double caution) {
        double threshold = threshold(peer, floor, caution);
        return usual[peer] > threshold && Samples.lowerMedian(bySteps(peer)) > Thresholds.LASTING_MEDIAN * threshold;
    }
}
