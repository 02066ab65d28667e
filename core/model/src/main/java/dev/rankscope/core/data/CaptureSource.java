package dev.rankscope.core.data;

import java.util.List;

/** Captures that are read elsewhere, on a cluster for example, whenever a profile needs more of them. */
@FunctionalInterface
public interface CaptureSource {
    /**
     * Returns an outcome for each of these captures, which are numbered from 0. The list's items are fetched in
     * parallel, so a list that unpacks them on demand spreads that work.
     */
    List<Capture.Outcome> read(List<Integer> captures, Needs needs, Reading reading);
}
