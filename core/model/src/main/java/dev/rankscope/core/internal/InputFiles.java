package dev.rankscope.core.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognises a result's inputs under any name: through links, or in another letter case where that is ignored. */
public final class InputFiles {
    private final Collection<Path> inputs;
    private @Nullable Set<Object> keys;

    public InputFiles(Collection<Path> inputs) {
        this.inputs = inputs;
    }

    public boolean contains(Path file) throws IOException {
        if (keys == null) {
            keys = new HashSet<>();
            for (Path input : inputs) {
                if (Files.exists(input)) {
                    keys.add(key(input));
                }
            }
        }
        return Files.exists(file) && keys.contains(key(file));
    }

    /** Windows has no file keys. */
    private static Object key(Path file) throws IOException {
        Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        return key != null ? key : file.toRealPath();
    }
}
