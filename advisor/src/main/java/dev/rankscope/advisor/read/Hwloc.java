package dev.rankscope.advisor.read;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Device;
import dev.rankscope.advisor.Vendor;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads hwloc's XML, versions 1 to 3. */
final class Hwloc {
    private static final int MAX_DEPTH = 100;
    private static final Pattern NUMBERED = Pattern.compile("(?:(rsmi|nvml)|opencl\\d++d)(\\d{1,4})");
    private static final Pattern PCI_TYPE = Pattern.compile("(\\p{XDigit}{4}) \\[(\\p{XDigit}{4}):(\\p{XDigit}{4})]");

    /** The JDK's parser prints its complaints about these itself, and no DTD is wanted anyway. */
    private static final Pattern PROLOGUE = Pattern.compile("(?s)^.*?(?=<topology)");

    private final XMLStreamReader xml;
    private final HostFacts host;
    private final List<CpuSet> cpus = new ArrayList<>();
    private final Map<Integer, CpuSet> nodes = new TreeMap<>();
    private final Set<Integer> deviceMemory = new HashSet<>();
    private int lastNode = -1;
    private Optional<Device> lastDevice = Optional.empty();

    /** The devices by the numbers of their management library, and by those of OpenCL. */
    private final List<Device> managed = new ArrayList<>();

    private final List<Device> openCl = new ArrayList<>();

    private Hwloc(XMLStreamReader xml, HostFacts host) {
        this.xml = xml;
        this.host = host;
    }

    static void read(String text, HostFacts host) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        String document = PROLOGUE.matcher(text).replaceFirst("");
        checkArgument(!document.contains("<!DOCTYPE"), "it has a DOCTYPE inside its topology");
        try {
            new Hwloc(factory.createXMLStreamReader(new StringReader(document)), host).read();
        } catch (XMLStreamException e) {
            throw new IllegalArgumentException(
                    "it is not valid XML (" + String.valueOf(e.getMessage()).replace('\n', ' ') + ")", e);
        }
    }

    private void read() throws XMLStreamException {
        // A device is local to its nearest ancestor that has CPUs.
        Deque<CpuSet> around = new ArrayDeque<>(List.of(CpuSet.NONE));
        while (xml.hasNext()) {
            int event = xml.next();
            if (event == XMLStreamConstants.START_ELEMENT) {
                checkArgument(around.size() <= MAX_DEPTH, "it nests deeper than %s", MAX_DEPTH);
                boolean object = xml.getLocalName().equals("object");
                around.push(
                        object && !attribute("cpuset").isEmpty()
                                ? CpuSet.parseMask(attribute("cpuset"))
                                : around.element());
                if (object) {
                    object(around.element());
                } else if (attribute("value").equals("GPUMemory")) {
                    deviceMemory.add(lastNode);
                }
            } else if (event == XMLStreamConstants.END_ELEMENT) {
                around.pop();
            }
        }
        checkArgument(!cpus.isEmpty(), "it lists no processor");
        host.commands.add(Descriptions.LSTOPO);
        (managed.isEmpty() ? openCl : managed).forEach(host::device);
        CpuSet online = CpuSet.union(cpus);
        host.online = Optional.of(online);
        host.cores(online.minus(CpuSet.union(host.cores)));
        // hwloc shows a node of memory alone with the CPUs that are near it.
        CpuSet taken = CpuSet.NONE;
        for (int id : nodes.keySet().stream()
                .sorted(Comparator.comparingInt(
                        node -> requireNonNull(nodes.get(node)).size()))
                .toList()) {
            CpuSet own = deviceMemory.contains(id)
                    ? CpuSet.NONE
                    : requireNonNull(nodes.get(id)).minus(taken);
            host.node(id, own);
            taken = taken.or(own);
        }
        host.withoutMemory.addAll(deviceMemory);
    }

    private void object(CpuSet near) {
        switch (attribute("type")) {
            case "Machine" -> {
                if (!attribute("allowed_cpuset").isEmpty()) {
                    host.allow(CpuSet.parseMask(attribute("allowed_cpuset")));
                }
                if (!attribute("allowed_nodeset").isEmpty()) {
                    host.allowedNodes = Optional.of(CpuSet.parseMask(attribute("allowed_nodeset")));
                }
            }
            case "NUMANode" -> {
                lastNode = Integer.parseInt(attribute("os_index"));
                checkArgument(nodes.size() < 1024, "it has over 1024 nodes");
                nodes.put(lastNode, near);
                if (attribute("subtype").equals("GPUMemory")) {
                    deviceMemory.add(lastNode);
                } else if (attribute("local_memory").equals("0")) {
                    host.withoutMemory(lastNode);
                }
            }
            case "Core" -> host.core(near);
            case "PU" -> cpus.add(CpuSet.of(Integer.parseInt(attribute("os_index"))));
            case "PCIDev" -> {
                Matcher type = PCI_TYPE.matcher(attribute("pci_type"));
                lastDevice = !type.lookingAt()
                        ? Optional.empty()
                        : Descriptions.vendorOf(type.group(2), type.group(3), type.group(1))
                                .map(vendor -> Device.of(0, vendor)
                                        .atAddress(attribute("pci_busid"))
                                        .near(near));
                lastDevice.ifPresent(host::deviceOnBus);
            }
            // A partitioned GPU has several of these, and their numbers need not follow the bus.
            case "OSDev" -> {
                Matcher name = NUMBERED.matcher(attribute("name"));
                lastDevice
                        .filter(device -> name.matches() && (name.group(1) != null || device.vendor() == Vendor.AMD))
                        .ifPresent(device -> (name.group(1) != null ? managed : openCl)
                                .add(Device.of(Integer.parseInt(name.group(2)), device.vendor())
                                        .atAddress(device.pci().orElse(""))
                                        .near(device.localCpus())));
            }
            default -> {}
        }
    }

    private String attribute(String name) {
        return Strings.nullToEmpty(xml.getAttributeValue(null, name));
    }
}
