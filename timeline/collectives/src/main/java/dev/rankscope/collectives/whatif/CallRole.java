package dev.rankscope.collectives.whatif;

/** How a call takes part in its collective. */
enum CallRole {
    ORDINARY,
    /** It started as the one before it ended, so it was ready earlier and only that one holds it up. */
    QUEUED,
    /** It ended before the last member came, as a buffered send or a broadcast's root can. */
    INDEPENDENT
}
