package dev.rankscope.core.data;

/** How the host launched some device work. The work belongs to the step in which that happened. Immutable. */
public final class Launch {
    /** The launch was not recorded, so the work's own start stands in for it. */
    public static final Launch UNKNOWN = new Launch(Form.UNKNOWN, 0);

    final Form form;
    final long value;

    enum Form {
        UNKNOWN,
        TIME,
        CORRELATION
    }

    Launch(Form form, long value) {
        this.form = form;
        this.value = value;
    }

    /** Returns a launch at a known moment. */
    public static Launch at(long time) {
        return new Launch(Form.TIME, time);
    }

    /** Returns the launch by the {@link RankRecorder#runtimeCall} with this id, which may be recorded before or after. */
    public static Launch by(long correlation) {
        return new Launch(Form.CORRELATION, correlation);
    }

    @Override
    public String toString() {
        return form == Form.UNKNOWN
                ? "an unknown launch"
                : (form == Form.TIME ? "launch at " : "launch with id ") + value;
    }
}
