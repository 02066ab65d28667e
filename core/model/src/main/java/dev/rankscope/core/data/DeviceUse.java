package dev.rankscope.core.data;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.io.Serializable;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;

/**
 * Where one device's time went, as totals by name and step. It is far smaller than the timeline behind it. Immutable.
 *
 * <p>Work belongs to the step that launched it, and a step lasts from the end of the one before until its own work ends.
 */
public final class DeviceUse implements Serializable {
    /** What the digest is worked out from. */
    static final Needs TIMELINE = Needs.of(Needs.Part.KERNELS).and(Needs.slices(List.of("")));

    /** The name for host time in which no slice was recorded. */
    public static final String UNTRACED = "(untraced)";

    /** The name for host time that is spent waiting for the device. */
    public static final String BLOCKED = "(waiting for the device)";

    private static final long serialVersionUID = 1;

    private final ImmutableMap<Section, Totals> sections;

    /** What the names of some totals are. */
    public enum Section {
        /** The names of {@link State}, for the whole device. */
        STATES,
        /** A stream's id, a space, and the name of an idle {@link State}. */
        STREAMS,
        /** Kernels that compute. */
        KERNELS,
        /** Kernels that communicate, waiting included. */
        COMMUNICATION,
        /** Copies and memsets. */
        COPIES,
        /** The operators that launched device work, with the time of that work. */
        OPERATORS,
        /** The innermost host slices while the device waited for a launch. */
        GAP_SLICES,
        /** The innermost named ranges at those times. */
        GAP_RANGES,
        /** The ranges that loaded data in the first step, before the device's first work and so outside its span. */
        FIRST_LOADING,
        /** The numbers of the process's devices, with the time of their work. States are those of the busiest. */
        DEVICES
    }

    /** What a device or a stream does at an instant. Each instant has one state, the first that applies. */
    public enum State {
        /** A kernel computes, and another communicates. */
        OVERLAPPED,
        /** A kernel computes, and none communicates. */
        COMPUTE,
        /** A kernel communicates, and none computes. */
        EXPOSED,
        /** Only a copy or a memset runs. */
        MEMORY,
        /** It idles since the host, which has not launched the next work, is loading data. */
        DATA_LOADING,
        /** It idles since the host waited for it to run dry, and has not launched the next work yet. */
        AFTER_SYNC,
        /** It idles since the host has not launched the next work, for any other reason. */
        HOST,
        /** It idles for under 30 microseconds before work that was launched. */
        SMALL_GAP,
        /** A stream idles until another one's work ends. */
        OTHER_STREAM,
        /** It idles before work that was launched just behind a wait for an event, which the trace does not show. */
        AFTER_EVENT_WAIT,
        /** It idles for no reason that the trace shows. */
        UNKNOWN
    }

    DeviceUse(ImmutableMap<Section, Totals> sections) {
        this.sections = sections;
    }

    /** Returns the totals of one section. */
    public Totals totals(Section section) {
        return requireNonNull(sections.get(section));
    }

    static DeviceUse join(List<RankData> windows) {
        return new DeviceUse(Maps.toMap(EnumSet.allOf(Section.class), section -> {
            Totals.Builder all = new Totals.Builder();
            int steps = 0;
            for (RankData window : windows) {
                all.addAll(window.deviceUse().totals(section), steps);
                steps += window.steps().size();
            }
            return all.build();
        }));
    }

    /** Takes the states of each step, by its number, from a profile that has no kernels. */
    static DeviceUse stated(List<Step> steps, Map<Integer, Map<State, Duration>> splits) {
        Totals.Builder states = new Totals.Builder();
        List<Integer> numbers = Lists.transform(steps, Step::number);
        splits.forEach((number, split) ->
                split.forEach((state, time) -> states.add(state.name(), numbers.indexOf(number), time.toNanos())));
        return new DeviceUse(Maps.toMap(
                EnumSet.allOf(Section.class),
                section -> (section == Section.STATES ? states : new Totals.Builder()).build()));
    }
}
