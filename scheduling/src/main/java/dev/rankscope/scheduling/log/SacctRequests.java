package dev.rankscope.scheduling.log;

import dev.rankscope.scheduling.Request;
import dev.rankscope.scheduling.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the columns of {@code sacct} that only a cluster of nodes needs. */
final class SacctRequests {
    /** A log repeats a few hundred requests. */
    private static final int REMEMBERED = 100_000;

    private static final Pattern OPTIONS =
            Pattern.compile(" (--(?:nice|nodelist|exclude|licenses|switches|contiguous))\\b");

    private final List<String> headers;
    private final Map<String, Optional<Resources>> known = new HashMap<>();
    private final Set<String> unmodelled = new TreeSet<>();

    SacctRequests(List<String> headers) {
        this.headers = headers;
    }

    /** Empty where the row does not say, as when its cells are cut short. */
    Optional<Request> of(List<String> cells, boolean started) {
        for (String column : List.of("constraints", "reservation")) {
            if (!cell(cells, column).isEmpty()) {
                unmodelled.add(column);
            }
        }
        Matcher option = OPTIONS.matcher(cell(cells, "submitline"));
        while (option.find()) {
            unmodelled.add(option.group(1));
        }
        Optional<Resources> allocated = resources(cell(cells, "alloctres")).filter(any -> started);
        return resources(cell(cells, "reqtres"))
                .or(() -> allocated)
                .or(() -> cell(cells, "nnodes").isEmpty()
                                || !cell(cells, "alloctres").isEmpty()
                        ? Optional.empty()
                        : resources("node=" + cell(cells, "nnodes") + ",cpu=" + cell(cells, "ncpus")))
                .map(requested -> new Request(
                        requested,
                        allocated,
                        cell(cells, "submitline").contains(" --exclusive")
                                && !cell(cells, "submitline").contains(" --exclusive="),
                        Optional.of(cell(cells, "nodelist")).filter(list -> started && !list.isEmpty())));
    }

    /** Returns the columns that some job uses, and that no replay heeds. */
    Set<String> unmodelled() {
        return unmodelled;
    }

    private String cell(List<String> cells, String header) {
        int position = headers.indexOf(header);
        return position < 0 || position >= cells.size()
                ? ""
                : cells.get(position).strip();
    }

    private Optional<Resources> resources(String list) {
        if (known.size() == REMEMBERED) {
            known.clear();
        }
        return known.computeIfAbsent(list, unseen -> {
            try {
                return Optional.of(Tres.split(list))
                        .filter(amounts -> !amounts.isEmpty())
                        .map(Tres::resources);
            } catch (IllegalArgumentException e) {
                return Optional.empty();
            }
        });
    }
}
