/** Tasks, forward and backward passes, and pipeline bubbles. */
module dev.rankscope.microbatch {
    requires transitive dev.rankscope.core;
    requires com.carrotsearch.hppc;
    requires tools.jackson.core;
    requires tools.jackson.jr.ob;

    exports dev.rankscope.microbatch;
}
