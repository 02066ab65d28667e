package dev.rankscope.core.data;

import java.io.Serializable;

/** Where events follow each other: a thread of the host, or a stream of a device. Ids are the profiler's own. */
public sealed interface Track extends Serializable {
    /** A thread of the host. */
    record HostThread(long id) implements Track {}

    /** A stream of a device. */
    record DeviceStream(long device, long id) implements Track {}
}
