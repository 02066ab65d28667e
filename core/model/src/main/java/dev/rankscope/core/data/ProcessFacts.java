package dev.rankscope.core.data;

import java.io.Serializable;

/**
 * What a file says of the process behind a capture. It orders and joins captures that state no rank.
 *
 * @param id what the captures of one process share on its host, or -1
 * @param machine the number of its machine in the job, or -1
 * @param countsSteps whether its steps have no numbers of their own, so that each capture counts from 1
 */
public record ProcessFacts(long id, int machine, boolean countsSteps) implements Serializable {
    static final ProcessFacts UNKNOWN = new ProcessFacts(-1, -1, false);
}
