package dev.rankscope.report;

import com.google.common.collect.Sets;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.AtomicFile;
import dev.rankscope.core.internal.Drafts;
import dev.rankscope.core.internal.InputFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a report into a folder. It replaces or removes only what an earlier report wrote and nobody has changed since. */
final class ReportFolder {
    private final Path folder;
    private final Map<String, AtomicFile.Content> files;
    private final InputFiles inputs;
    private final Manifest manifest;

    private ReportFolder(Path folder, Map<String, AtomicFile.Content> files, Collection<Path> inputs)
            throws IOException {
        this.folder = folder;
        this.files = files;
        this.inputs = new InputFiles(inputs);
        manifest = new Manifest(folder);
    }

    static void write(Path folder, Map<String, AtomicFile.Content> files, Collection<Path> inputs) {
        try {
            new ReportFolder(folder, files, inputs).write();
        } catch (IOException e) {
            throw AtomicFile.failure(folder, e);
        }
    }

    private void write() throws IOException {
        refuseConflicts();
        try (Drafts drafts = new Drafts(folder)) {
            Map<String, Path> drafted = new LinkedHashMap<>();
            Map<String, String> checksums = new HashMap<>();
            for (Map.Entry<String, AtomicFile.Content> file : files.entrySet()) {
                Path draft = drafts.write(file.getValue());
                drafted.put(file.getKey(), draft);
                checksums.put(file.getKey(), manifest.add(file.getKey(), draft));
            }
            manifest.save(drafts);
            // Stale tables go first: where letter case is ignored, one could share its name with a new table.
            removeStaleTables();
            for (Map.Entry<String, Path> draft : drafted.entrySet()) {
                Files.move(draft.getValue(), folder.resolve(draft.getKey()), StandardCopyOption.ATOMIC_MOVE);
            }
            checksums.forEach(manifest::settle);
            manifest.save(drafts);
        }
    }

    private void refuseConflicts() throws IOException {
        List<String> conflicts = new ArrayList<>();
        for (String name : files.keySet()) {
            Path file = folder.resolve(name);
            if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
                continue;
            }
            if (inputs.contains(file)) {
                conflicts.add(file + " is an input");
            } else if (!manifest.isUnchanged(name)) {
                conflicts.add(file
                        + (manifest.names().contains(name)
                                ? " has changed since a report wrote it"
                                : " was not written by an earlier report in this folder"));
            }
        }
        if (!conflicts.isEmpty()) {
            throw new InputException("The report would replace what is not its own: " + String.join("; ", conflicts)
                    + ". Nothing was written. Choose another folder, or move "
                    + (conflicts.size() == 1 ? "that file" : "those files") + " away.");
        }
    }

    /** A table that was changed, or that served as an input, has become the user's file, and stays. */
    private void removeStaleTables() throws IOException {
        for (String name : Sets.difference(manifest.names(), files.keySet())) {
            if (Manifest.isTable(name)) {
                if (manifest.isUnchanged(name) && !inputs.contains(folder.resolve(name))) {
                    Files.delete(folder.resolve(name));
                }
                manifest.remove(name);
            }
        }
    }
}
