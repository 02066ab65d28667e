package dev.rankscope.scheduling.engine;

/** Identical processors, any of which serves any job. */
final class Pool implements Machine {
    private final Workload work;
    private int free;

    Pool(Workload work) {
        this.work = work;
        free = work.capacity;
    }

    @Override
    public boolean admits(int job) {
        return work.size[job] <= work.capacity;
    }

    @Override
    public boolean hasRoom() {
        return free > 0;
    }

    @Override
    public boolean fits(int job) {
        return work.size[job] <= free;
    }

    @Override
    public void take(int job, long now) {
        free -= work.size[job];
    }

    @Override
    public void release(int job) {
        free += work.size[job];
    }
}
