/** Where device time goes: idle causes, kernels and operators. */
module dev.rankscope.breakdown {
    requires transitive dev.rankscope.core;

    exports dev.rankscope.breakdown;
}
