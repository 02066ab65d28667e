package dev.rankscope.core;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.internal.SummaryColumn;
import dev.rankscope.core.internal.TableText;
import dev.rankscope.core.internal.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Named columns of numbers and text. Immutable; cells are computed when read, so a large table costs little.
 *
 * <p>A cell is an {@code Integer}, {@code Long}, finite {@code Double}, {@code String} or {@code Boolean}, or null
 * where nothing was measured.
 */
public final class Table {
    private static final int PRINTED_ROWS = 12;

    private final String name;
    private final String title;
    private final int size;
    private final ImmutableList<Column> columns;

    private final Optional<String> measure;

    private record Column(Heading heading, Cell<Integer> cell) {}

    private Table(String name, String title, int size, ImmutableList<Column> columns, Optional<String> measure) {
        checkArgument(
                name.matches("\\w+"), "A table's name becomes a file name, so use letters, digits and _: %s", name);
        this.name = name;
        this.title = title;
        this.size = size;
        this.columns = columns;
        this.measure = measure;
    }

    /** Starts a table with a row for each item. */
    public static <T> Builder<T> of(String name, String title, List<T> items) {
        ImmutableList<T> rows = ImmutableList.copyOf(items);
        return new Builder<>(name, title, rows.size(), rows::get);
    }

    /** Starts a table whose cells are computed from the row number. */
    public static Builder<Integer> indexed(String name, String title, int rows) {
        return new Builder<>(name, title, rows, row -> row);
    }

    /** Returns the stable name, which is also that of its CSV file. */
    public String name() {
        return name;
    }

    /** Returns what the table shows, for a reader. */
    public String title() {
        return title;
    }

    /** Returns the number of rows. */
    public int size() {
        return size;
    }

    /** Returns the column names, in order. */
    public ImmutableList<String> columns() {
        return columns.stream().map(column -> column.heading.key()).collect(toImmutableList());
    }

    /** Returns each column's label, unit and definition, in order. */
    public ImmutableList<Heading> headings() {
        return columns.stream().map(Column::heading).collect(toImmutableList());
    }

    /** Returns the column in which the rows that matter most have the largest values; empty if they come first anyway. */
    public Optional<String> measure() {
        return measure;
    }

    /** Returns one cell, both positions counting from 0. */
    public @Nullable Object cell(int row, int column) {
        Object value = columns.get(column).cell().of(Objects.checkIndex(row, size));
        return value instanceof Double real && !Double.isFinite(real) ? null : value;
    }

    /** Returns one cell as a reader sees it: rounded, and with its unit. */
    public String display(int row, int column) {
        return columns.get(column).heading.unit().format(cell(row, column));
    }

    /** Returns one row, counting from 0. */
    public Row row(int index) {
        return new Row(this, Objects.checkIndex(index, size));
    }

    /** Returns the rows, in order. */
    public Stream<Row> rows() {
        return IntStream.range(0, size).mapToObj(this::row);
    }

    /** Returns the rows that pass a test. */
    public Table where(Predicate<Row> test) {
        return select(rows().filter(test).mapToInt(row -> row.index).toArray());
    }

    /** Returns the rows by ascending value, empty cells last. Ties keep their order. */
    public Table sortedBy(String column) {
        return sorted(column, Table::compare);
    }

    /** Returns the rows by descending value, empty cells last. Ties keep their order. */
    public Table sortedByDescending(String column) {
        return sorted(column, (a, b) -> compare(b, a));
    }

    /** Returns the first rows. */
    public Table head(int rows) {
        checkArgument(rows >= 0, "rows must not be negative: %s", rows);
        return new Table(name, title, Math.min(rows, size), columns, measure);
    }

    /** Returns the table as aligned text, with its head and tail where it has more than {@code maxRows}. */
    public String toText(int maxRows) {
        return TableText.of(this, name + ": " + title, columns(), maxRows);
    }

    /** Returns the table as aligned text of at most twelve rows. */
    @Override
    public String toString() {
        return toText(PRINTED_ROWS);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Table that
                && name.equals(that.name)
                && size == that.size
                && columns().equals(that.columns())
                && IntStream.range(0, size)
                        .allMatch(row -> IntStream.range(0, columns.size())
                                .allMatch(column -> Objects.equals(cell(row, column), that.cell(row, column))));
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, size);
    }

    Table renamed(String newName) {
        return new Table(newName, title, size, columns, measure);
    }

    private int indexOf(String column) {
        int index =
                Iterables.indexOf(columns, candidate -> candidate.heading.key().equals(column));
        if (index < 0) {
            throw new IllegalArgumentException("Table " + name + " has no column " + column + "; it has " + columns());
        }
        return index;
    }

    private Table sorted(String column, Comparator<Object> order) {
        int index = indexOf(column);
        Comparator<Integer> byCell = Comparator.comparing(row -> cell(row, index), Comparator.nullsLast(order));
        return select(IntStream.range(0, size)
                .boxed()
                .sorted(byCell)
                .mapToInt(row -> row)
                .toArray());
    }

    private static int compare(Object a, Object b) {
        if (a instanceof Number x && b instanceof Number y) {
            return a instanceof Double || b instanceof Double
                    ? Double.compare(x.doubleValue(), y.doubleValue())
                    : Long.compare(x.longValue(), y.longValue());
        }
        return a.toString().compareTo(b.toString());
    }

    private Table select(int[] rows) {
        return new Table(
                name,
                title,
                rows.length,
                columns.stream()
                        .map(column ->
                                new Column(column.heading, row -> column.cell().of(rows[row])))
                        .collect(toImmutableList()),
                Optional.empty());
    }

    /** One row, whose cells are read by column name. */
    public static final class Row {
        private final Table table;
        private final int index;

        private Row(Table table, int index) {
            this.table = table;
            this.index = index;
        }

        /** Returns a cell, or null where nothing was measured. */
        public @Nullable Object get(String column) {
            return table.cell(index, table.indexOf(column));
        }

        /** Returns a whole number; throws {@code IllegalArgumentException} if the cell holds no number. */
        public long getLong(String column) {
            return number(column).longValue();
        }

        /** Returns a number; throws {@code IllegalArgumentException} if the cell holds none. */
        public double getDouble(String column) {
            return number(column).doubleValue();
        }

        /** Returns a cell as text, which is empty where nothing was measured. */
        public String getString(String column) {
            return Objects.toString(get(column), "");
        }

        private Number number(String column) {
            if (get(column) instanceof Number number) {
                return number;
            }
            throw new IllegalArgumentException(column + " holds no number in " + this);
        }

        @Override
        public String toString() {
            return table.columns().stream()
                    .map(column -> Text.line(column + "=" + get(column)))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
    }

    /**
     * Computes a cell from a row's item. It must always give the same value.
     *
     * @param <T> the item
     */
    @FunctionalInterface
    public interface Cell<T> {
        /** Returns the cell, or null where nothing was measured. */
        @Nullable
        Object of(T item);
    }

    /**
     * Collects the columns of a table.
     *
     * @param <T> the item behind each row
     */
    public static final class Builder<T> {
        private final String name;
        private final String title;
        private final int size;
        private final IntFunction<T> items;
        private final ImmutableList.Builder<Column> columns = ImmutableList.builder();
        private Optional<String> measure = Optional.empty();

        private Builder(String name, String title, int size, IntFunction<T> items) {
            this.name = name;
            this.title = title;
            this.size = size;
            this.items = items;
        }

        /** Adds a column with a label, a unit and a definition. */
        @CanIgnoreReturnValue
        public Builder<T> column(Heading heading, Cell<T> cell) {
            columns.add(new Column(heading, row -> cell.of(items.apply(row))));
            return this;
        }

        /** Adds a column whose key is its label. */
        @CanIgnoreReturnValue
        public Builder<T> column(String column, Cell<T> cell) {
            return column(new Heading(column, Unit.NONE, column, ""), cell);
        }

        /** Adds a column of nanoseconds, which readers see with a fitting unit. */
        @CanIgnoreReturnValue
        public Builder<T> duration(String column, Cell<T> cell) {
            return column(new Heading(column, Unit.NANOSECONDS, column, ""), cell);
        }

        /** Adds the nine columns of a summary of durations, from {@code count} to {@code sumNs}. */
        @CanIgnoreReturnValue
        public Builder<T> summary(Function<T, Summary> of) {
            for (SummaryColumn part : SummaryColumn.values()) {
                column(part.heading(), row -> part.of(of.apply(row)));
            }
            return this;
        }

        /** Makes reports show the rows with the largest values in a column first. CSV and JSON keep the order. */
        @CanIgnoreReturnValue
        public Builder<T> largestFirst(String column) {
            measure = Optional.of(column);
            return this;
        }

        /** Returns the table. */
        public Table build() {
            Table table = new Table(name, title, size, columns.build(), measure);
            measure.ifPresent(table::indexOf);
            return table;
        }
    }
}
