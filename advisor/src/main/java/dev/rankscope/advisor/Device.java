package dev.rankscope.advisor;

/**
 * An accelerator.
 *
 * @param index its number as management tools count, whatever a job may see
 * @param pci its address in lower case; empty if unknown
 * @param uuid such as {@code GPU-5f...}; empty if unknown
 * @param localCpus the CPUs near it; empty if unknown
 * @param node its NUMA node, or -1
 */
public record Device(int index, Vendor vendor, String pci, String uuid, CpuSet localCpus, int node) {
    /** Returns a device of unknown locality. */
    public static Device of(int index, Vendor vendor) {
        return new Device(index, vendor, "", "", CpuSet.NONE, -1);
    }

    /** Returns a copy that is near these CPUs. */
    public Device near(CpuSet cpus) {
        return new Device(index, vendor, pci, uuid, cpus, node);
    }

    /** Returns a copy on a NUMA node. */
    public Device onNode(int id) {
        return new Device(index, vendor, pci, uuid, localCpus, id);
    }

    /** Fills the blanks from another description. */
    Device or(Device other) {
        return new Device(
                index,
                vendor,
                pci.isEmpty() ? other.pci : pci,
                uuid.isEmpty() ? other.uuid : uuid,
                localCpus.isEmpty() ? other.localCpus : localCpus,
                node < 0 ? other.node : node);
    }
}
