package dev.rankscope.advisor;

/** The forms in which a plan can be applied. */
public enum Export {
    /** A shell script that moves each running thread with {@code taskset}, and moves it back when given {@code undo}. */
    SCRIPT,
    /** A {@code numactl} prefix for each rank's command. */
    NUMACTL,
    /** As {@link #NUMACTL} without the memory policy, which containers may forbid. */
    NUMACTL_CPUS,
    /** torch_npu's {@code CPU_AFFINITY_CONF} variable. */
    CPU_AFFINITY_CONF,
    /** {@code srun} options with a mask and a memory node for each local task. */
    SLURM,
    /** {@code docker run} flags for one container that holds every rank. */
    DOCKER,
    /** A wrapper for {@code torchrun --no-python} that picks by {@code LOCAL_RANK}. */
    TORCHRUN
}
