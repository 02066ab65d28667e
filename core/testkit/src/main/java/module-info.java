/** A cluster simulator, AssertJ assertions and jqwik arbitraries. */
module dev.rankscope.testkit {
    requires transitive dev.rankscope.core;
    requires com.carrotsearch.hppc;
    requires static net.jqwik.api;
    requires transitive org.assertj.core;
    requires java.sql;
    requires org.xerial.sqlitejdbc;
    requires tools.jackson.core;

    exports dev.rankscope.testkit;
}
