package dev.rankscope.formats;

import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.ProfileFormat;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.RankRecorder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The output of the Ascend PyTorch profiler. */
public final class AscendFormat implements ProfileFormat {
    private static final Pattern DATABASE = Pattern.compile("(?i)ascend_pytorch_profiler(?:_(\\d{1,7}))?\\.db");

    /** For the service loader. */
    public AscendFormat() {}

    @Override
    public String name() {
        return "Ascend";
    }

    @Override
    public int priority() {
        return 0;
    }

    @Override
    public List<List<Path>> find(List<Path> files) {
        return files.stream()
                .filter(file -> DATABASE.matcher(file.getFileName().toString()).matches())
                .map(List::of)
                .toList();
    }

    @Override
    public List<RankData> read(List<Path> capture, Needs needs) throws IOException {
        Path file = capture.get(0);
        Matcher name = DATABASE.matcher(file.getFileName().toString());
        int rank = name.matches() && name.group(1) != null ? Integer.parseInt(name.group(1)) : -1;
        RankRecorder recorder = new RankRecorder(file.toString(), needs).rank(rank);
        AscendDatabase.read(file, needs, rank >= 0, recorder, new AscendMetadata(recorder));
        return List.of(recorder.build());
    }
}
