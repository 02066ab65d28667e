package dev.rankscope.advisor;

/** Who made an accelerator. It decides the thread roles and which environment variables count. */
public enum Vendor {
    ASCEND,
    NVIDIA,
    AMD
}
