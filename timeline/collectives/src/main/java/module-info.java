/** Communication statistics, the slow-rank vote and root-cause diagnosis. */
module dev.rankscope.collectives {
    requires transitive dev.rankscope.core;
    requires com.carrotsearch.hppc;

    exports dev.rankscope.collectives;
}
