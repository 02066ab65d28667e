package dev.rankscope.core.data;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Where events follow each other: a thread of the host, or a stream of a device. Ids are the profiler's own. */
public sealed interface Track extends Serializable {
    /** A thread of the host. */
    record HostThread(long id) implements Track {
        // A record's own methods go through method handles, which are slow until they are optimised, and each event
        // calls these.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof HostThread that && id == that.id;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(id);
        }
    }

    /** A stream of a device. */
    record DeviceStream(long device, long id) implements Track {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof DeviceStream that && device == that.device && id == that.id;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(31 * device + id);
        }
    }
}
