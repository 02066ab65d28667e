package dev.rankscope.core;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/** The sections of a result that is being built. What is added goes to the one that was started last. */
final class SectionList {
    private record Start(String title, String text, ImmutableSet<String> supports, boolean background) {}

    private final Set<Start> started = new LinkedHashSet<>();
    private final ListMultimap<Start, Chart> charts = ArrayListMultimap.create();
    private final ListMultimap<Start, Table> tables = ArrayListMultimap.create();
    private Start current = new Start("Details", "", ImmutableSet.of(), false);

    void start(String title, String text, Collection<String> supports, boolean background) {
        current = new Start(title, text, ImmutableSet.copyOf(supports), background);
    }

    void add(Chart chart) {
        started.add(current);
        charts.put(current, chart);
    }

    void add(Table table) {
        started.add(current);
        tables.put(current, table);
    }

    ImmutableList<Section> build() {
        return started.stream()
                .map(start -> new Section(
                        start.title,
                        start.text,
                        start.supports,
                        start.background,
                        ImmutableList.copyOf(charts.get(start)),
                        ImmutableList.copyOf(tables.get(start))))
                .collect(toImmutableList());
    }
}
