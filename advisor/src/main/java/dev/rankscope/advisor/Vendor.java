package dev.rankscope.advisor;

import java.util.Optional;

/** Who made an accelerator. It decides the thread roles and which environment variables count. */
public enum Vendor {
    ASCEND,
    NVIDIA,
    AMD;

    /** Returns the vendor of a PCI function, if it is an accelerator. Arguments are four hexadecimal digits. */
    static Optional<Vendor> ofPci(String vendor, String device, String pciClass) {
        if (vendor.equals("19e5")) {
            return Optional.of(ASCEND).filter(any -> device.matches("d(100|500|80.)"));
        }
        return Optional.ofNullable(vendor.equals("10de") ? NVIDIA : vendor.equals("1002") ? AMD : null)
                .filter(any -> pciClass.matches("0300|0302|0380|1200"));
    }

    String topologyCommand() {
        return switch (this) {
            case ASCEND -> "npu-smi info -t topo";
            case NVIDIA -> "nvidia-smi topo -m";
            case AMD -> "rocm-smi --showtoponuma";
        };
    }
}
