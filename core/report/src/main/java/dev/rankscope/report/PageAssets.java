package dev.rankscope.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The style and scripts that a page carries, so that it needs no network. */
final class PageAssets {
    private static final ImmutableList<String> MODULES = ImmutableList.of(
            "axes", "bars", "blocks", "boxes", "charts", "colours", "copy", "dom", "format", "graph", "heat", "lines",
            "main", "print", "ranks", "roles", "tables", "zoom");

    private PageAssets() {}

    /** Returns the libraries that charts and tables need. */
    static List<String> libraries(boolean charts, boolean tables) throws IOException {
        List<String> scripts = new ArrayList<>();
        if (charts) {
            scripts.add(read("echarts/echarts.min.js"));
        }
        if (tables) {
            scripts.add(read("jquery/jquery.slim.min.js"));
            scripts.add(read("datatables/dataTables.min.js"));
        }
        return scripts;
    }

    /** Returns an import map whose URLs hold the modules themselves, since one file has nowhere else to keep them. */
    static String importMap() throws IOException {
        Map<String, String> urls = new LinkedHashMap<>();
        for (String module : MODULES) {
            urls.put(
                    module,
                    "data:text/javascript;charset=utf-8;base64,"
                            + Base64.getEncoder()
                                    .encodeToString(
                                            read("script/" + module + ".js").getBytes(UTF_8)));
        }
        return PageJson.of(Map.of("imports", urls));
    }

    static String read(String name) throws IOException {
        try (InputStream in = requireNonNull(PageAssets.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
