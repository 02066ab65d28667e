package dev.rankscope.collectives;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rankscope.core.internal.Tree;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.jr.ob.JSON;

/** The data that lies beside a development checkout. A test that needs it is skipped where it is absent. */
final class Shared {
    private Shared() {}

    static Path data(String path) {
        Path found = Path.of(System.getProperty("rankscope.root"), "..", "shared", "data", path);
        assumeTrue(Files.exists(found), "../shared is absent");
        return found;
    }

    static Tree json(String path) {
        return new Tree(JSON.std.anyFrom(data(path).toFile()));
    }
}
