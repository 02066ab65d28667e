package dev.rankscope.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/**
 * Files that are written in a folder under temporary names, to be moved into place once complete. Closing removes
 * those that were not moved. Each name says which process wrote it, so that the next writer can remove what a killed
 * one left, and spare what a live one is writing.
 */
public final class Drafts implements AutoCloseable {
    private static final Pattern NAME =
            Pattern.compile("\\.rankscope-(?:(\\d{1,18})-(\\d{1,18})-)?[0-9a-f]{8,16}\\.tmp");

    /** Linux derives a start time from the boot time in whole seconds, so two readings can differ by this much. */
    private static final long START_TOLERANCE_SECONDS = 2;

    private static final int BUFFER_CHARS = 1 << 16;

    private final Path folder;
    private final String prefix;
    private final List<Path> written = new ArrayList<>();

    /** Creates the folder if need be, and removes its abandoned drafts. */
    public Drafts(Path folder) throws IOException {
        this.folder = folder;
        ProcessHandle self = ProcessHandle.current();
        prefix = ".rankscope-" + self.pid() + "-" + startOf(self) + "-";
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        String[] names = folder.toAbsolutePath().toFile().list();
        for (String name : names == null ? new String[0] : names) {
            if (name.startsWith(".rankscope-") && isAbandoned(name)) {
                // Another user's draft in a shared folder cannot be removed, which is no reason to fail.
                folder.resolve(name).toFile().delete();
            }
        }
    }

    /** Writes a draft as UTF-8, and returns its path. */
    public Path write(AtomicFile.Content content) throws IOException {
        return write(content, false);
    }

    /** Writes a draft as UTF-8, gzipped or not, and returns its path. */
    public Path write(AtomicFile.Content content, boolean gzipped) throws IOException {
        Path draft = folder.resolve(
                prefix + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()) + ".tmp");
        // Unlike Files.newOutputStream, a channel stops at an interrupt, so that Ctrl-C need not wait for a large
        // table.
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
                Writer out = new BufferedWriter(
                        new OutputStreamWriter(
                                gzipped
                                        ? new GZIPOutputStream(Channels.newOutputStream(channel), BUFFER_CHARS)
                                        : Channels.newOutputStream(channel),
                                UTF_8),
                        BUFFER_CHARS)) {
            written.add(draft);
            content.writeTo(out);
        } catch (IOException | UncheckedIOException e) {
            Workers.checkInterrupted();
            throw e;
        }
        return draft;
    }

    @Override
    public void close() throws IOException {
        for (Path draft : written) {
            Files.deleteIfExists(draft);
        }
    }

    private static boolean isAbandoned(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                && (parts.group(1) == null
                        || ProcessHandle.of(Long.parseLong(parts.group(1)))
                                .filter(process -> Math.abs(startOf(process) - Long.parseLong(parts.group(2)))
                                        <= START_TOLERANCE_SECONDS)
                                .isEmpty());
    }

    /** Process ids are reused, in containers on every run, so the start time is part of the identity. */
    private static long startOf(ProcessHandle process) {
        return process.info().startInstant().map(Instant::getEpochSecond).orElse(0L);
    }
}
