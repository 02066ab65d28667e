package dev.rankscope.formats.kineto;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.rankscope.formats.chrome.TraceEvent;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The processes of a trace, to tell whether it has the events of several ranks. Kineto makes each device a process too. */
final class Processes {
    /** A merged trace has a few processes for each rank, and viewers open a few dozen ranks. */
    private static final int MOST = 100_000;

    private static final int LONGEST_NAME = 200;

    /** What each process is called: by its id where that is text, and by its metadata. */
    final Map<Long, List<String>> names = new LinkedHashMap<>();

    private final Set<Long> stepping = new HashSet<>();
    private final Set<Long> launching = new HashSet<>();
    private long latest = Long.MIN_VALUE;
    private long latestLaunching = Long.MIN_VALUE;
    private boolean mixed;
    boolean hasDevice;

    void note(TraceEvent event) {
        if (names.size() >= MOST) {
            return;
        }
        if (event.process != latest) {
            latest = event.process;
            names.computeIfAbsent(latest, unseen -> Lists.newArrayList(event.processText));
        }
        hasDevice |= event.category.equals("kernel") || event.category.equals("Kernel");
        if (event.phase == 'M') {
            List<String> known = requireNonNull(names.get(latest));
            if (event.name.startsWith("process_") && known.size() < 4) {
                known.add(Ascii.truncate(
                        event.argument("name").text() + event.argument("labels").text(), LONGEST_NAME, ""));
            }
        } else if (event.process != latestLaunching && event.category.equals("cuda_runtime")) {
            latestLaunching = event.process;
            hasDevice = true;
            mixed |= launching.add(event.process) && launching.size() > 1;
        } else if (event.name.startsWith(TraceEvent.STEP) && !event.category.startsWith("gpu_")) {
            mixed |= stepping.add(event.process) && stepping.size() > 1;
        }
    }

    /** Whole traces that follow each other in a file are not mixed. */
    void endOfDocument() {
        if (!mixed) {
            stepping.clear();
            launching.clear();
            latestLaunching = Long.MIN_VALUE;
        }
    }

    boolean areMixed() {
        return mixed;
    }

    /** Returns the processes that run a training loop. */
    Set<Long> hosts() {
        return Sets.union(stepping, launching);
    }

    boolean hasName(Predicate<String> test) {
        return names.values().stream().flatMap(List::stream).anyMatch(test);
    }
}
