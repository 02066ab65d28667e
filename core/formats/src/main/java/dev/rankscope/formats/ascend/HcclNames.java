package dev.rankscope.formats.ascend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.rankscope.core.data.CallKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits names such as {@code hcom_allReduce__210_3_1}: type, group tag, sequence and iteration. */
final class HcclNames {
    private static final Pattern NAME = Pattern.compile("((?:hcom_)?(.+?)_*_(\\d+)_)(-?\\d{1,9})(_\\d+)?");
    private static final Pattern TYPE = Pattern.compile("(?:hcom_)?([^_]*)");
    private static final int REMEMBERED = 32;

    /** Calls whose names differ only in the sequence number, and whose other columns agree. */
    @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
    private record Known(long group, long size, byte[] prefix, byte[] suffix, CallKind kind) {}

    private final List<Known> known = new ArrayList<>();
    private OptionalInt sequence = OptionalInt.empty();
    private String prefix = "";
    private String suffix = "";

    /** Returns the sequence number in the latest name. */
    OptionalInt sequence() {
        return sequence;
    }

    /** Returns the kind of a call from its name alone, with its group tag as the group. */
    CallKind parse(String name) {
        Matcher parts = NAME.matcher(name);
        if (name.length() < 200 && parts.matches()) {
            sequence = OptionalInt.of(Integer.parseInt(parts.group(4)));
            prefix = parts.group(1);
            suffix = Strings.nullToEmpty(parts.group(5));
            return CallKind.of(parts.group(2)).inGroup(parts.group(3)).named(prefix, suffix);
        }
        sequence = OptionalInt.empty();
        Matcher type = TYPE.matcher(name);
        return CallKind.of(type.lookingAt() ? type.group(1) : name);
    }

    /** Returns the kind that {@link #remember} got for a like name and the same keys. It spares most rows all parsing. */
    @Nullable
    CallKind recall(byte[] name, long group, long size) {
        for (int i = known.size() - 1; i >= 0; i--) {
            Known candidate = known.get(i);
            if (candidate.group == group && candidate.size == size && fits(name, candidate.prefix, candidate.suffix)) {
                return candidate.kind;
            }
        }
        return null;
    }

    /** Keeps the kind of the name that was parsed last. */
    void remember(long group, long size, CallKind kind) {
        if (sequence.isEmpty()) {
            return;
        }
        if (known.size() == REMEMBERED) {
            known.remove(0);
        }
        known.add(new Known(group, size, prefix.getBytes(UTF_8), suffix.getBytes(UTF_8), kind));
    }

    private boolean fits(byte[] name, byte[] prefix, byte[] suffix) {
        int end = name.length - suffix.length;
        if (end <= prefix.length || end > prefix.length + 9 || Arrays.mismatch(name, prefix) < prefix.length) {
            return false;
        }
        // A suffix has about two bytes, which a loop compares before Arrays.equals has checked its ranges.
        for (int i = 0; i < suffix.length; i++) {
            if (name[end + i] != suffix[i]) {
                return false;
            }
        }
        int number = 0;
        for (int i = prefix.length; i < end; i++) {
            int digit = name[i] - '0';
            if (digit < 0 || digit > 9) {
                return false;
            }
            number = 10 * number + digit;
        }
        sequence = OptionalInt.of(number);
        return true;
    }

    /** Returns the decimal hash under which text files know a group. Its last three digits are the tag. */
    static String hash(String group) {
        int high = 0;
        int low = 0;
        for (int i = 0; i < group.length(); i++) {
            high = high * 29 + group.charAt(i);
            low = low * 131 + group.charAt(i);
        }
        return Long.toUnsignedString(((long) high << 32) | Integer.toUnsignedLong(low));
    }

    /** HCCL counts one member's shard of a gather or a scatter. */
    static CallKind sized(CallKind kind, long bytes) {
        return (kind.type().equals("allGather") || kind.type().equals("reduceScatter") ? kind.sizedByShard() : kind)
                .withBytes(bytes);
    }
}
