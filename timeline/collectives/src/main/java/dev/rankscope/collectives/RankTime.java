package dev.rankscope.collectives;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * One rank's mean step. Own time, transfer and waiting add up to it; communication that compute hides is not counted.
 *
 * @param stage its pipeline stage, counting from 0
 * @param own the time in which it was not blocked in communication
 * @param excess its usual own time above a normal peer's; empty without peers
 * @param compute the part of its own time in which it computed; empty if that was not recorded
 * @param idle the rest of its own time
 */
public record RankTime(
        int rank,
        Optional<String> host,
        OptionalInt stage,
        Duration own,
        Optional<Duration> excess,
        Optional<Duration> compute,
        Optional<Duration> idle,
        Duration transfer,
        Duration waiting) {}
