/** Communication statistics, the slow-rank vote and root-cause diagnosis. */
module dev.rankscope.collectives {
    requires transitive dev.rankscope.core;

    exports dev.rankscope.collectives;
}
