package dev.rankscope.advisor;

import com.google.common.base.Strings;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * An accelerator.
 *
 * @param index its number as management tools count, whatever a job may see
 * @param pci its bus address, in lower case
 * @param uuid such as {@code GPU-5f...}
 * @param localCpus the CPUs that are known to be near it
 * @param node its NUMA node
 */
public record Device(
        int index, Vendor vendor, Optional<String> pci, Optional<String> uuid, CpuSet localCpus, OptionalInt node) {

    /** Returns a device of unknown locality. */
    public static Device of(int index, Vendor vendor) {
        return new Device(index, vendor, Optional.empty(), Optional.empty(), CpuSet.NONE, OptionalInt.empty());
    }

    /** Returns a copy with a bus address. */
    public Device atAddress(String address) {
        return new Device(index, vendor, Optional.ofNullable(Strings.emptyToNull(address)), uuid, localCpus, node);
    }

    /** Returns a copy with a UUID. */
    public Device withUuid(String id) {
        return new Device(index, vendor, pci, Optional.ofNullable(Strings.emptyToNull(id)), localCpus, node);
    }

    /** Returns a copy that is near these CPUs. */
    public Device near(CpuSet cpus) {
        return new Device(index, vendor, pci, uuid, cpus, node);
    }

    /** Returns a copy on a NUMA node. A negative one is taken as unknown, as the kernel means it. */
    public Device onNode(int id) {
        return new Device(index, vendor, pci, uuid, localCpus, id < 0 ? OptionalInt.empty() : OptionalInt.of(id));
    }
}
