package dev.rankscope.scheduling.log;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import dev.rankscope.core.InputException;
import dev.rankscope.scheduling.LogReader;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the times of one log, and works out from all of them whether day or month comes first. */
final class Dates {
    private static final Pattern TIME = Pattern.compile(
            "(?i)(?:^|[\\sT,_]++)(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:[.,]\\d++)?)?\\s*+([ap])?(?:\\.?m\\.?)?\\s*+(?:Z|UTC|GMT)?([-+]\\d\\d(?::?\\d\\d)?)?");
    private static final Pattern PART = Pattern.compile("\\d{1,9}|[A-Za-z]{3,}");
    private static final ImmutableList<String> MONTHS =
            ImmutableList.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

    private final Optional<LogReader.DateOrder> given;
    private final Set<LogReader.DateOrder> proven = EnumSet.noneOf(LogReader.DateOrder.class);
    private final Map<String, Long> days = new HashMap<>();
    private final ZoneId zone;
    private String doubtful = "";
    private String serial = "";
    private boolean otherNumbers;

    Dates(Optional<LogReader.DateOrder> given, ZoneId zone) {
        this.zone = zone;
        this.given = given;
    }

    /** Returns seconds: since 1970 for a date, in the log's zone unless it states its own. -1 for a blank. */
    long seconds(String cell, boolean european) {
        if (Numbers.isBlank(cell)) {
            return -1;
        }
        try {
            if (cell.length() == 19
                    && cell.charAt(13) == ':'
                    && cell.charAt(16) == ':'
                    && "T ".indexOf(cell.charAt(10)) >= 0) {
                return inZone(day(cell.substring(0, 10))
                        + LocalTime.of(
                                        Integer.parseInt(cell, 11, 13, 10),
                                        Integer.parseInt(cell, 14, 16, 10),
                                        Integer.parseInt(cell, 17, 19, 10))
                                .toSecondOfDay());
            }
            boolean plain = CharMatcher.inRange('0', '9').matchesAllOf(cell);
            Matcher time = TIME.matcher(plain ? "" : Ascii.truncate(cell, 80, ""));
            if (time.find()) {
                int hour = Integer.parseInt(time.group(1));
                hour = time.group(4) == null ? hour : hour % 12 + (time.group(4).equalsIgnoreCase("p") ? 12 : 0);
                long local = day(cell.substring(0, time.start()) + cell.substring(time.end()))
                        + LocalTime.of(
                                        hour,
                                        Integer.parseInt(time.group(2)),
                                        time.group(3) == null ? 0 : Integer.parseInt(time.group(3)))
                                .toSecondOfDay();
                return time.group(5) != null
                        ? local - ZoneOffset.of(time.group(5)).getTotalSeconds()
                        : time.group().matches("(?is).*(?:Z|UTC|GMT)") ? local : inZone(local);
            }
            return plain || cell.matches("-?[\\d,' \u00a0\u202f]++(\\.\\d++)?([eE]\\+?\\d++)?")
                    ? number(cell, european)
                    : inZone(day(cell));
        } catch (DateTimeException | NumberFormatException e) {
            throw new LogBuilder.Malformed(cell, "is not a date and time");
        }
    }

    /** Returns the order with which to read the file again, if the first reading guessed wrong. */
    Optional<LogReader.DateOrder> reconsider(Path file) {
        if (!serial.isEmpty() && !otherNumbers) {
            throw new InputException(
                    file + " has times such as " + serial
                            + ", which look like a spreadsheet's day numbers. Format them as dates and save again, or round them to whole seconds.");
        }
        if (proven.size() > 1) {
            throw new InputException(file
                    + " has the day first in some dates and the month first in others. Write them all as YYYY-MM-DD.");
        }
        // Nobody writes the month first with dots.
        if (!doubtful.isEmpty() && proven.isEmpty() && !doubtful.contains(".")) {
            throw new InputException(file + " has dates such as " + doubtful
                    + ", and none shows whether day or month comes first. Say so with JobLog.reader().dateOrder.");
        }
        return Optional.of(LogReader.DateOrder.MONTH_FIRST)
                .filter(order -> !doubtful.isEmpty() && proven.contains(order));
    }

    private long number(String cell, boolean european) {
        long value = Numbers.of(cell, european);
        boolean likeSerial = value > 36_525 && value < 55_000;
        otherNumbers |= !likeSerial;
        serial = likeSerial && cell.matches("\\d++[.,]\\d{3,}+") ? cell : serial;
        // Thirteen digits are milliseconds.
        return LogBuilder.checked(value >= 1_000_000_000_000L && value < 5_000_000_000_000L ? value / 1000 : value);
    }

    private long inZone(long local) {
        return zone.equals(ZoneOffset.UTC)
                ? local
                : LocalDateTime.ofEpochSecond(local, 0, ZoneOffset.UTC)
                        .atZone(zone)
                        .toEpochSecond();
    }

    private long day(String date) {
        return days.computeIfAbsent(
                date, unseen -> LogBuilder.checked(parse(date).toEpochDay() * 86_400));
    }

    private LocalDate parse(String date) {
        List<String> parts = PART.matcher(date)
                .results()
                .map(part -> Ascii.toLowerCase(part.group()))
                .toList();
        int month = parts.stream()
                .filter(part -> part.length() >= 3)
                .mapToInt(part -> MONTHS.indexOf(part.substring(0, 3)) + 1)
                .max()
                .orElse(0);
        List<String> digits =
                parts.stream().filter(part -> Character.isDigit(part.charAt(0))).toList();
        int[] n = digits.stream().mapToInt(Integer::parseInt).toArray();
        if (n.length != (month > 0 ? 2 : 3)) {
            throw new DateTimeException(date);
        } else if (digits.get(0).length() == 4) {
            return LocalDate.of(n[0], month > 0 ? month : n[1], n[n.length - 1]);
        }
        int year = n[n.length - 1] < 100 ? 1970 + (n[n.length - 1] + 30) % 100 : n[n.length - 1];
        if (month > 0) {
            return LocalDate.of(year, month, n[0]);
        }
        boolean monthFirst =
                given.map(order -> order == LogReader.DateOrder.MONTH_FIRST).orElse(n[1] > 12);
        LocalDate parsed = LocalDate.of(year, n[monthFirst ? 0 : 1], n[monthFirst ? 1 : 0]);
        if (given.isEmpty() && Math.max(n[0], n[1]) > 12) {
            proven.add(monthFirst ? LogReader.DateOrder.MONTH_FIRST : LogReader.DateOrder.DAY_FIRST);
        } else if (given.isEmpty() && n[0] != n[1]) {
            doubtful = date;
        }
        return parsed;
    }
}
