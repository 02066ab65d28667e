package dev.rankscope.collectives;

/** How far each of some peers exceeds the others in one measure, and whether noise could explain it. */
final class Excess {
    /** The chance of a false alarm, shared among all ranks. */
    private static final double FALSE_ALARM = 0.002;

    /** Two or three steps say too little of the noise for any test, but steady noise is never this large. */
    private static final double OBVIOUS = 0.25;

    /** What a normal peer takes in each step. */
    final double[] normal;

    /** What a normal peer takes in a usual step. */
    final double level;

    /** Each peer's usual excess over a normal one. */
    final double[] usual;

    /** The deviation of one peer's time in one step. */
    final double noise;

    private final double[][] values;
    private final int normalPeers;
    private final double critical;
    private final double spread;

    /** {@code values} has a row for each peer and a column for each step; {@code ranks} is the job's size. */
    Excess(double[][] values, int ranks) {
        this.values = values;
        int peers = values.length;
        int steps = values[0].length;
        double[] centre = Stats.of(steps, step -> {
            double[] column = Stats.sorted(Stats.of(peers, peer -> values[peer][step]));
            return column.length < Math.min(2, peers) ? Double.NaN : Stats.trimmedMean(column, 0.25);
        });
        double[] means = Stats.of(
                peers, peer -> Stats.trimmedMean(Stats.of(steps, step -> values[peer][step] - centre[step]), 0.15));

        // Changes from step to step show the noise whatever the peers' levels; clipping keeps spikes out of it.
        double[] changes = Stats.sorted(Stats.of(peers * Math.max(0, steps - 1), i -> {
            int step = i / peers;
            return Math.abs(values[i % peers][step + 1] - centre[step + 1] - values[i % peers][step] + centre[step]);
        }));
        double scale = Stats.MAD_TO_SIGMA * Stats.median(changes);
        if (steps >= 8) {
            // Each odd step spoils two changes but only one distance from the usual, which helps where peers are few.
            double[] middles =
                    Stats.of(peers, peer -> Stats.median(Stats.of(steps, step -> values[peer][step] - centre[step])));
            scale = Math.min(
                    scale,
                    1.7
                            * Stats.MAD_TO_SIGMA
                            * Stats.median(Stats.of(
                                    peers * steps,
                                    i -> Math.abs(
                                            values[i % peers][i / peers] - centre[i / peers] - middles[i % peers]))));
        }
        double clip = 3 * scale;
        double square = Stats.mean(Stats.of(
                changes.length, i -> changes[i] > 2 * clip ? Double.NaN : Math.pow(Math.min(clip, changes[i]), 2)));
        noise = Math.sqrt((Double.isNaN(square) ? clip * clip : square) / 2 * peers / Math.max(1, peers - 1));
        critical = Stats.critical(FALSE_ALARM / ranks, (int) Math.round(0.75 * changes.length * (peers - 1) / peers));

        // Starting from the lower quartile tolerates a slow majority.
        double reach =
                Stats.quantile(means, 0.25) + Math.max(2.5 * noise / Math.sqrt(steps), 0.015 * Stats.median(centre));
        double[] ordinary =
                Stats.sorted(Stats.of(peers, peer -> means[peer] <= reach || peers == 1 ? means[peer] : Double.NaN));
        double base = Stats.mean(ordinary);
        normalPeers = ordinary.length;
        usual = Stats.of(peers, peer -> means[peer] - base);
        normal = Stats.of(steps, step -> {
            double among =
                    Stats.median(Stats.of(peers, peer -> means[peer] <= reach ? values[peer][step] : Double.NaN));
            return Double.isNaN(among) || Double.isNaN(centre[step]) ? centre[step] + base : among;
        });
        level = Stats.trimmedMean(normal, 0.15);

        // In a large job, healthy devices differ enough for the slowest to stand out.
        double middle = Stats.median(usual);
        boolean crowd = peers >= 16 && 3 * normalPeers > peers;
        spread = crowd
                ? Stats.critical(FALSE_ALARM / ranks, 200)
                        * Stats.MAD_TO_SIGMA
                        * Stats.quantile(
                                Stats.of(
                                        peers,
                                        peer -> usual[peer] <= middle && 3 * normalPeers > 2 * peers
                                                ? middle - usual[peer]
                                                : Double.NaN),
                                0.5)
                : 0;
    }

    /** Returns a peer's excess in each step. */
    double[] bySteps(int peer) {
        return Stats.of(normal.length, step -> values[peer][step] - normal[step]);
    }

    /** Returns the smallest lasting excess that counts for a peer, or NaN if it has too few steps. */
    double threshold(int peer, double floor, double caution) {
        int steps = Stats.sorted(bySteps(peer)).length;
        double error = noise * Math.sqrt((1.05 + 1.0 / Math.max(1, normalPeers)) / steps);
        return steps < 2 || values.length < 2
                ? Double.NaN
                : Math.max(
                        Math.max(floor, Double.isNaN(spread) ? 0 : spread),
                        caution * Math.min(critical * error, Math.max(OBVIOUS * level, 6 * error)));
    }

    /** Returns whether a peer is slower in most steps, by more than {@code floor} and more than noise explains. */
    boolean isLasting(int peer, double floor, double caution) {
        double threshold = threshold(peer, floor, caution);
        return usual[peer] > threshold && Stats.quantile(bySteps(peer), 0.5) > 0.75 * threshold;
    }
}
