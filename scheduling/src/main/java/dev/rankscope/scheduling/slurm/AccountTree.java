package dev.rankscope.scheduling.slurm;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Ids;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The tree of accounts and users, and Fair Tree's ranking of it. It is not changed once the jobs' users are in. */
public final class AccountTree {
    static final int ROOT = 0;

    /** Real trees have under ten levels. A deeper one is a loop. */
    private static final int DEEPEST = 100;

    private final Settings settings;
    private final Ids<Settings.Association> ids = new Ids<>();
    private final IntArrayList parent = new IntArrayList();
    private final LongArrayList shares = new LongArrayList();
    private final List<List<Integer>> children = new ArrayList<>();
    private int users;

    public AccountTree(Settings settings) {
        this.settings = settings;
        of(new Settings.Association("root", "root"));
        settings.associations().keySet().forEach(this::of);
    }

    /** Returns an association's position, adding it with one share if no file lists it. Parents come before their children. */
    @CanIgnoreReturnValue
    public int of(Settings.Association association) {
        return add(association, 0);
    }

    private int add(Settings.Association association, int depth) {
        if (depth > DEEPEST) {
            throw new InputException("The account " + association.account() + " is its own ancestor, or over " + DEEPEST
                    + " levels deep. Export the accounts again.");
        }
        boolean user = !association.user().isEmpty();
        int above = !user && association.account().equals("root")
                ? -1
                : add(
                        new Settings.Association(
                                user
                                        ? association.account()
                                        : settings.parents().getOrDefault(association.account(), "root"),
                                ""),
                        depth + 1);
        int id = ids.of(association);
        if (id == parent.size()) {
            parent.add(above);
            Values values = values(id);
            shares.add(values.lowerCase("share").equals("parent") ? 1 : values.number(1, "share"));
            children.add(new ArrayList<>());
            if (above >= 0) {
                children.get(above).add(id);
            }
            users += user ? 1 : 0;
        }
        return id;
    }

    public int size() {
        return parent.size();
    }

    int parent(int id) {
        return parent.get(id);
    }

    Settings.Association association(int id) {
        return ids.get(id);
    }

    Values values(int id) {
        return settings.associations().getOrDefault(ids.get(id), Values.NONE);
    }

    private boolean isUser(int id) {
        return !ids.get(id).user().isEmpty();
    }

    /** Returns each user's fair-share factor, from the usage of each user. */
    public double[] factors(double[] userUsage) {
        double[] usage = userUsage.clone();
        long[] siblingShares = new long[size()];
        for (int id = size() - 1; id > ROOT; id--) {
            usage[parent.get(id)] += usage[id];
            siblingShares[parent.get(id)] += shares.get(id);
        }
        double[] level = new double[size()];
        for (int id = ROOT + 1; id < size(); id++) {
            level[id] = shares.get(id) == 0
                    ? 0
                    : usage[id] == 0
                            ? Double.POSITIVE_INFINITY
                            : (double) shares.get(id)
                                    / siblingShares[parent.get(id)]
                                    / (usage[id] / usage[parent.get(id)]);
        }
        Ranking ranking = new Ranking(level);
        ranking.visit(children.get(ROOT), false);
        return ranking.factors;
    }

    /** Goes through the tree depth first, the highest level first, and ranks the users from their number down. */
    private final class Ranking {
        final double[] factors = new double[size()];
        private final double[] level;
        private int left = users;
        private int rank = users;

        Ranking(double[] level) {
            this.level = level;
        }

        void visit(List<Integer> unsorted, boolean firstIsTied) {
            List<Integer> siblings = ImmutableList.sortedCopyOf(
                    Comparator.comparingDouble((Integer id) -> -level[id]).thenComparing(id -> !isUser(id)), unsorted);
            for (int i = 0; i < siblings.size(); ) {
                int id = siblings.get(i);
                boolean tied = i == 0 ? firstIsTied : level[id] == level[siblings.get(i - 1)];
                if (isUser(id)) {
                    rank = tied ? rank : left;
                    factors[id] = (double) rank / users;
                    left--;
                    i++;
                } else {
                    List<Integer> merged = new ArrayList<>();
                    while (i < siblings.size() && level[siblings.get(i)] == level[id]) {
                        merged.addAll(children.get(siblings.get(i++)));
                    }
                    visit(merged, tied);
                }
            }
        }
    }
}
