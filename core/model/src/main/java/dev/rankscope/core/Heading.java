package dev.rankscope.core;

/**
 * What a table's column holds.
 *
 * @param key its stable name, by which programs, CSV and JSON know it
 * @param label its name for a reader
 * @param definition one sentence on what it measures; empty where the label says it all
 */
public record Heading(String key, Unit unit, String label, String definition) {
    /** The rank that a row is about. */
    public static final Heading RANK = new Heading("rankId", Unit.RANK, "Rank", "The global rank, counting from 0.");

    /** The step that a row is about. */
    public static final Heading STEP =
            new Heading("step", Unit.STEP, "Step", "The profiler's number for the training step.");

    /** The pipeline stage that a row is about. */
    public static final Heading STAGE =
            new Heading("stage", Unit.NONE, "Stage", "The pipeline stage, counting from 0.");
}
