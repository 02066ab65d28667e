package dev.rankscope.collectives;

import com.google.common.base.Ascii;

/** How well a finding is supported. */
public enum Confidence {
    /** It is inferred, from communication times for example. */
    LIKELY,
    /** Records of what the finding names as its cause show it. */
    CONFIRMED;

    /** Returns the stable name that the JSON has, such as {@code confirmed}. */
    @Override
    public String toString() {
        return Ascii.toLowerCase(name());
    }
}
