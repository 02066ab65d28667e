/** Replays job logs under priority policies, compares them and tunes their weights. */
module dev.rankscope.scheduling {
    requires transitive dev.rankscope.core;
    requires com.carrotsearch.hppc;
    requires de.siegmar.fastcsv;
    requires io.jenetics.base;
    requires tools.jackson.core;
    requires tools.jackson.jr.ob;

    exports dev.rankscope.scheduling;
}
