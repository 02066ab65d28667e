/** CPU and NUMA binding plans for the machine at hand, and audits of the present binding. */
module dev.rankscope.advisor {
    requires transitive dev.rankscope.core;
    requires java.xml;

    exports dev.rankscope.advisor;
}
