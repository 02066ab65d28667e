package dev.rankscope.examples;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.ProfileFormat;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.RankRecorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A file format of one's own: {@code 3.calls} is rank 3's, with lines of {@code type group start end}. To install it,
 * name this class in {@code META-INF/services/dev.rankscope.core.data.ProfileFormat}, or in a module's {@code provides}.
 */
public final class CallLogFormat implements ProfileFormat {
    public CallLogFormat() {}

    @Override
    public String name() {
        return "call log";
    }

    @Override
    public List<List<Path>> find(List<Path> files) {
        return files.stream()
                .filter(file -> file.getFileName().toString().matches("\\d{1,6}\\.calls"))
                .map(List::of)
                .toList();
    }

    @Override
    public List<RankData> read(List<Path> capture, Needs needs) throws IOException {
        Path file = capture.get(0);
        RankRecorder rank = new RankRecorder(file.toString(), needs)
                .rank(Integer.parseInt(MoreFiles.getNameWithoutExtension(file)));
        for (String line : Files.readAllLines(file)) {
            if (!line.matches("\\S+ \\S+ \\d{1,19} \\d{1,19}")) {
                throw new InputException(file + " has the line '" + line + "'. Write: type group start end.");
            }
            List<String> cells = Splitter.on(' ').splitToList(line);
            rank.call(
                    CallKind.of(cells.get(0)).inGroup(cells.get(1)),
                    Long.parseLong(cells.get(2)),
                    Long.parseLong(cells.get(3)));
        }
        return List.of(rank.build());
    }
}
