package dev.rankscope.microbatch;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BiConsumer;

/** Which run of a task this is, the same on every rank: its name, its step, and how many of that name the step had before. */
record Occurrence(String name, OptionalInt step, int repeat) {

    /** Takes the tasks by rank and time, and calls an action with each and its occurrence. */
    static void forEach(List<Task> tasks, BiConsumer<Task, Occurrence> action) {
        Map<Integer, Multiset<Occurrence>> seen = new HashMap<>();
        for (Task task : tasks) {
            int repeat = seen.computeIfAbsent(task.rank(), rank -> HashMultiset.create())
                    .add(new Occurrence(task.name(), task.step(), 0), 1);
            action.accept(task, new Occurrence(task.name(), task.step(), repeat));
        }
    }
}
