/** Results as HTML, Markdown, CSV, JSON and text. */
module dev.rankscope.report {
    requires transitive dev.rankscope.core;
    requires com.samskivert.jmustache;
    requires tools.jackson.core;

    exports dev.rankscope.report;
}
