package dev.rankscope.scheduling;

/** An order whose score for a job never changes, so that a replay works it out once and not in every pass. */
record FixedOrder(Formula formula) implements QueueOrder {
    @Override
    public double score(Backlog queue, int job) {
        return formula.of(queue.work(), queue.index(job));
    }

    @Override
    public void scoreAll(Backlog queue, double[] scores) {
        double[] all = queue.work().scores(formula);
        for (int job = 0; job < queue.count(); job++) {
            scores[job] = all[queue.index(job)];
        }
    }
}
