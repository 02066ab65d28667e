package dev.rankscope.report;

import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import java.io.StringWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Writes data for the page's script: compact, and safe inside a script element. */
final class PageJson {
    /** From here on a fraction is beyond the digits that the page shows. */
    private static final double WHOLE_FROM = 1e4;

    private PageJson() {}

    static String of(@Nullable Object value) {
        StringWriter out = new StringWriter();
        try (JsonGenerator json = ResultJson.generator(out)) {
            ResultJson.value(json, value);
        }
        return out.toString().replace("<", "\\u003c");
    }

    static Number shortened(double value) {
        if (Double.isFinite(value) && (Math.abs(value) >= WHOLE_FROM || value == Math.rint(value))) {
            return Math.round(value);
        }
        return (float) value;
    }

    static List<Number> shortened(double... values) {
        return Lists.transform(Doubles.asList(values), value -> shortened(value.doubleValue()));
    }
}
