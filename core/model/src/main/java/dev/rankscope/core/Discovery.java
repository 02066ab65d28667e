package dev.rankscope.core;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.TreeMultiset;
import com.google.common.io.MoreFiles;
import dev.rankscope.core.data.Capture;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the captures below a folder. */
final class Discovery {
    private Discovery() {}

    /** Returns the captures, and notes in {@code unreadable} each folder that could not be listed. */
    static Capture.Found in(Path root, List<Capture.Outcome> unreadable) {
        List<Path> files = new ArrayList<>();
        try {
            Files.readAttributes(root, BasicFileAttributes.class);
            Files.walkFileTree(
                    root, EnumSet.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                        private final Set<Path> seen = new HashSet<>();

                        @Override
                        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
                                throws IOException {
                            Workers.checkInterrupted();
                            return seen.add(folder.toRealPath())
                                    ? FileVisitResult.CONTINUE
                                    : FileVisitResult.SKIP_SUBTREE;
                        }

                        @Override
                        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                            // A broken link stays, to be reported.
                            if (!attributes.isOther()) {
                                files.add(file);
                            }
                            return FileVisitResult.CONTINUE;
                        }

                        @Override
                        public FileVisitResult visitFileFailed(Path file, IOException failure) {
                            if (!(failure instanceof FileSystemLoopException)) {
                                unreadable.add(new Capture.Outcome(
                                        ImmutableList.of(),
                                        InputException.unreadable(Path.of(Text.below(root, file)), failure),
                                        ImmutableList.of()));
                            }
                            return FileVisitResult.CONTINUE;
                        }
                    });
        } catch (IOException e) {
            throw InputException.unreadable(root, e);
        }
        Capture.Found found = Capture.among(files);
        if (found.captures().isEmpty() && unreadable.isEmpty()) {
            throw new InputException(root + " holds no profile. " + whatIsThere(files));
        }
        return found;
    }

    private static String whatIsThere(List<Path> files) {
        if (Capture.formats().isEmpty()) {
            return "No format is installed: add dev.rankscope:rankscope-formats to the dependencies.";
        }
        if (files.isEmpty()) {
            return "It is empty; point at the folder that the profiler wrote.";
        }
        Multiset<String> endings = TreeMultiset.create(Lists.transform(files, MoreFiles::getFileExtension));
        List<String> found = Multisets.copyHighestCountFirst(endings).entrySet().stream()
                .map(entry -> Text.count(entry.getCount(), "file")
                        + ("".equals(entry.getElement()) ? " without an extension" : " named *." + entry.getElement()))
                .toList();
        return "Found " + Text.some(found) + "; docs/formats.md lists what is supported.";
    }
}
