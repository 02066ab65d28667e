/** The profile model, statistics and results that every Rankscope module shares. */
@SuppressWarnings("module") // The modules that share the internals are compiled later.
module dev.rankscope.core {
    requires transitive com.google.common;
    requires com.carrotsearch.hppc;
    requires static transitive com.google.errorprone.annotations;
    requires static transitive org.jspecify;

    exports dev.rankscope.core;
    exports dev.rankscope.core.data;
    exports dev.rankscope.core.internal to
            dev.rankscope.advisor,
            dev.rankscope.breakdown,
            dev.rankscope.collectives,
            dev.rankscope.formats,
            dev.rankscope.microbatch,
            dev.rankscope.report,
            dev.rankscope.scheduling,
            dev.rankscope.spark,
            dev.rankscope.testkit;
    exports dev.rankscope.core.job to
            dev.rankscope.breakdown,
            dev.rankscope.collectives,
            dev.rankscope.microbatch;

    uses dev.rankscope.core.data.ProfileFormat;
}
