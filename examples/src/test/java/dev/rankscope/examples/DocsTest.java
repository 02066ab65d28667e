package dev.rankscope.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types the docs' Java snippets into a real JShell, started as {@code ./rankscope shell} starts it. */
class DocsTest {
    private static final Path ROOT = Path.of(System.getProperty("rankscope.root"));
    private static final Pattern SNIPPET = Pattern.compile("(?s)```java\n(.*?)```\n(?:\n```text\n(.*?)```)?");

    @Test
    void everySnippetRunsAndPrintsWhatTheDocsShow(@TempDir Path folder) throws Exception {
        StringBuilder typed = new StringBuilder();
        List<String> shown = new ArrayList<>();
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            // The Spark page's call needs a cluster, and that module's test makes it.
            for (Path page : Stream.concat(
                            Stream.of(ROOT.resolve("README.md")),
                            docs.filter(file -> file.toString().endsWith(".md") && !file.endsWith("spark.md"))
                                    .sorted())
                    .toList()) {
                SNIPPET.matcher(Files.readString(page)).results().forEach(snippet -> {
                    typed.append(snippet.group(1));
                    Strings.nullToEmpty(snippet.group(2))
                            .lines()
                            .filter(line -> !line.isBlank())
                            .forEach(shown::add);
                });
            }
        }
        Files.createSymbolicLink(folder.resolve("examples"), ROOT.resolve("examples"));
        Process shell = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jshell")
                                .toString(),
                        "-J-Djava.util.prefs.userRoot=" + folder,
                        "--class-path",
                        System.getProperty("java.class.path"),
                        "-R--enable-native-access=ALL-UNNAMED",
                        ROOT.resolve("examples/shell.jsh").toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .redirectInput(
                        Files.writeString(folder.resolve("input"), typed + "\"The end is \" + \"reached\"\n/exit\n")
                                .toFile())
                .start();
        try {
            assertThat(shell.waitFor(5, TimeUnit.MINUTES)).isTrue();
        } finally {
            shell.destroyForcibly();
        }
        String output = Files.readString(folder.resolve("output"));
        Files.delete(folder.resolve("examples"));
        assertThat(output)
                .contains("Three lines to try", "The end is reached")
                .doesNotContain("|  Error", "|  Exception")
                .contains(shown);
        assertThat(folder.resolve("report.html")).exists();
    }
}
