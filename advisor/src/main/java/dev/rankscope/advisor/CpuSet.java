package dev.rankscope.advisor;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A set of CPU or node numbers below 65,536, as the operating system counts them. Immutable. */
public final class CpuSet {
    /** The empty set. */
    public static final CpuSet NONE = new CpuSet(new BitSet());

    /** CPU and node numbers are below this. */
    public static final int LIMIT = 1 << 16;

    private final BitSet bits;

    private CpuSet(BitSet bits) {
        this.bits = bits;
    }

    /** Returns the set of these numbers. */
    public static CpuSet of(int... numbers) {
        BitSet bits = new BitSet();
        Arrays.stream(numbers).forEach(number -> bits.set(checked(number)));
        return new CpuSet(bits);
    }

    /**
     * Reads the kernel's list form, such as {@code 0-3,8}. Blanks may stand for commas.
     *
     * @throws IllegalArgumentException if it is no such list
     */
    public static CpuSet parse(String list) {
        BitSet bits = new BitSet();
        for (String part : Splitter.on(CharMatcher.anyOf(",\0").or(CharMatcher.whitespace()))
                .omitEmptyStrings()
                .split(list)) {
            int dash = part.indexOf('-');
            Integer first = Ints.tryParse(dash < 0 ? part : part.substring(0, dash));
            Integer last = Ints.tryParse(part.substring(dash + 1));
            if (first == null || last == null || last < first) {
                throw new IllegalArgumentException(
                        "'" + Ascii.truncate(list, 40, "...") + "' is not a CPU list such as 0-3,8");
            }
            bits.set(checked(first), checked(last) + 1);
        }
        return new CpuSet(bits);
    }

    /** Reads 32-bit hexadecimal words, highest first, of which hwloc leaves the zero ones empty. */
    public static CpuSet parseMask(String mask) {
        List<String> words = Lists.reverse(Splitter.on(',').trimResults().splitToList(mask));
        BitSet bits = new BitSet();
        for (int word = 0; word < words.size(); word++) {
            String digits = words.get(word).replace("0x", "");
            // hwloc writes a leading "all the rest" as f...f.
            long value = digits.isEmpty() || digits.contains("...") ? 0 : Long.parseUnsignedLong(digits, 16);
            for (; value != 0; value &= value - 1) {
                bits.set(checked(32 * word + Long.numberOfTrailingZeros(value)));
            }
        }
        return new CpuSet(bits);
    }

    /** Returns the CPUs that are in any of the sets. */
    public static CpuSet union(Collection<CpuSet> sets) {
        BitSet bits = new BitSet();
        sets.forEach(set -> bits.or(set.bits));
        return new CpuSet(bits);
    }

    /** Returns the numbers in both sets. */
    public CpuSet and(CpuSet other) {
        return changed(copy -> copy.and(other.bits));
    }

    /** Returns the numbers in either set. */
    public CpuSet or(CpuSet other) {
        return changed(copy -> copy.or(other.bits));
    }

    /** Returns the numbers that are not in the other set. */
    public CpuSet minus(CpuSet other) {
        return changed(copy -> copy.andNot(other.bits));
    }

    /** Returns whether the sets share a number. */
    public boolean intersects(CpuSet other) {
        return bits.intersects(other.bits);
    }

    /** Returns whether this set has every number of the other. */
    public boolean containsAll(CpuSet other) {
        return other.minus(this).isEmpty();
    }

    /** Returns whether the set has a number. */
    public boolean contains(int number) {
        return number >= 0 && bits.get(number);
    }

    /** Returns whether the set has no number. */
    public boolean isEmpty() {
        return bits.isEmpty();
    }

    /** Returns how many numbers it has. */
    public int size() {
        return bits.cardinality();
    }

    /** Returns the numbers, ascending. */
    public IntStream stream() {
        return bits.stream();
    }

    /** Returns the lowest CPU, or -1 if there is none. */
    public int first() {
        return bits.nextSetBit(0);
    }

    /** Returns one unbroken hexadecimal number, as Slurm takes it. */
    public String toMask() {
        return "0x"
                + stream()
                        .mapToObj(BigInteger.ONE::shiftLeft)
                        .reduce(BigInteger.ZERO, BigInteger::or)
                        .toString(16);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CpuSet that && bits.equals(that.bits);
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }

    /** Returns the kernel's list form. */
    @Override
    public String toString() {
        StringJoiner list = new StringJoiner(",");
        for (int first = bits.nextSetBit(0); first >= 0; first = bits.nextSetBit(bits.nextClearBit(first))) {
            int last = bits.nextClearBit(first) - 1;
            list.add(first == last ? Integer.toString(first) : first + "-" + last);
        }
        return list.toString();
    }

    private CpuSet changed(Consumer<BitSet> change) {
        BitSet copy = (BitSet) bits.clone();
        change.accept(copy);
        return new CpuSet(copy);
    }

    private static int checked(int number) {
        checkArgument(number >= 0 && number < LIMIT, "CPU and node numbers run from 0 to 65535, so %s is none", number);
        return number;
    }
}
