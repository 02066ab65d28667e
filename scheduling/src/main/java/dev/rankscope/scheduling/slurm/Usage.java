package dev.rankscope.scheduling.slurm;

import java.util.stream.IntStream;

/** Each user's billed seconds during one replay, which fade by the half-life. */
final class Usage {
    private final long halfLife;
    private final double[] used;
    private final double[] billing;
    private final long[] since;

    Usage(int associations, long halfLife) {
        this.halfLife = halfLife;
        used = new double[associations];
        billing = new double[associations];
        since = new long[associations];
    }

    /** Changes what an association's running jobs are billed each second. */
    void change(int association, double amount, long now) {
        catchUp(association, now);
        billing[association] += amount;
    }

    double[] at(long now) {
        IntStream.range(0, used.length).forEach(association -> catchUp(association, now));
        return used;
    }

    /** A half-life of 0 means that usage never fades. */
    private void catchUp(int association, long now) {
        long seconds = now - since[association];
        since[association] = now;
        if (halfLife == 0) {
            used[association] += billing[association] * seconds;
        } else if (used[association] > 0 || billing[association] > 0) {
            double rate = Math.log(2) / halfLife;
            double kept = Math.exp(-rate * seconds);
            used[association] = used[association] * kept + billing[association] * (1 - kept) / rate;
        }
    }
}
