package dev.rankscope.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.Ranks;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
    @TempDir
    Path folder;

    private static byte[] trace(int rank) {
        return Traces.document(rank, Traces.allReduce(10 + rank, "")).getBytes(UTF_8);
    }

    private Path pack(String name, Map<String, byte[]> files) throws IOException {
        Path file = folder.resolve(name);
        try (OutputStream raw = name.endsWith("gz")
                        ? new GZIPOutputStream(Files.newOutputStream(file))
                        : Files.newOutputStream(file);
                OutputStream out = name.endsWith("zip") ? new ZipOutputStream(raw) : new TarArchiveOutputStream(raw)) {
            for (Map.Entry<String, byte[]> entry : new TreeMap<>(files).entrySet()) {
                if (out instanceof TarArchiveOutputStream tar) {
                    TarArchiveEntry header = new TarArchiveEntry(entry.getKey(), true);
                    header.setSize(entry.getValue().length);
                    tar.putArchiveEntry(header);
                    tar.write(entry.getValue());
                    tar.closeArchiveEntry();
                } else {
                    ((ZipOutputStream) out).putNextEntry(new ZipEntry(entry.getKey()));
                    out.write(entry.getValue());
                }
            }
        }
        return file;
    }

    private static Ranks load(Path path) {
        return Profile.open(path).load(Needs.ALL);
    }

    private static List<String> temporaryFolders() {
        return Stream.of(new File(System.getProperty("java.io.tmpdir")).list())
                .filter(name -> name.matches("rankscope\\d+"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.tar", "a.tar.gz", "a.tgz", "a.zip", "download"})
    void anArchiveIsReadLikeItsFolderAndLeavesNothing(String name) throws IOException {
        List<String> before = temporaryFolders();
        Profile profile = Profile.open(pack(
                name,
                Map.of(
                        "run/rank0.json",
                        trace(0),
                        "run/rank1.json",
                        trace(1),
                        "run/rank2.json",
                        new byte[] {'{'},
                        "run/._rank0.json",
                        new byte[9])));
        assertThat(profile.load(Needs.of()).warnings())
                .singleElement()
                .asString()
                .startsWith(name + "/run/rank2.json is named like a trace");
        assertThat(profile.timeline(1).origin().source()).isEqualTo(name + "/run/rank1.json");
        assertThat(profile.load(Needs.of()).inputs()).containsExactly(folder.resolve(name));
        assertThat(temporaryFolders()).isSubsetOf(before);
    }

    @Test
    void namesCannotLeadOutOfTheTemporaryFolder() throws IOException {
        Path outside = folder.resolve("rank0.json");
        assertThat(load(pack(
                                "a.zip",
                                Map.of(
                                        "../../../.." + outside,
                                        trace(0),
                                        folder + "/rank1.json",
                                        trace(1),
                                        "run\\rank2.json",
                                        trace(2))))
                        .list())
                .hasSize(3);
        assertThat(folder.toFile().list()).containsExactly("a.zip");
    }

    @Test
    void oneArchiveForEachMachineMakesOneJobUnlessTheyAreUnpacked() throws IOException {
        pack("node0.zip", Map.of("rank0.json", trace(0)));
        pack("node1.tar", Map.of("rank1.json", trace(1)));
        Files.writeString(folder.resolve("config.json"), "{}");
        assertThat(load(folder).list()).hasSize(2);
        Files.write(folder.resolve("rank0.json"), trace(0));
        assertThat(load(folder).list()).map(rank -> rank.origin().source()).containsExactly("rank0.json");
    }

    @Test
    void aCutArchiveKeepsItsFirstFiles() throws IOException {
        Path file = pack("a.tar", Map.of("rank0.json", trace(0), "rank1.json", trace(1)));
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 1550));
        assertThat(load(file).list()).hasSize(1);
        assertThat(load(file).warnings()).anyMatch(warning -> warning.contains("cut off"));
    }

    @Test
    void aBombIsRefusedAndLeavesNothing() throws IOException {
        List<String> before = temporaryFolders();
        byte[] zeros = new byte[30 << 20];
        Path file =
                pack("a.tar.gz", IntStream.range(0, 9).boxed().collect(Collectors.toMap(i -> i + ".bin", i -> zeros)));
        assertThatThrownBy(() -> load(file)).hasMessageContaining("200 times its size");
        assertThat(temporaryFolders()).isSubsetOf(before);
    }

    @Test
    void anArchiveInsideAnotherIsNamed() throws IOException {
        Path outer = pack(
                "outer.tar",
                Map.of("inner.zip", Files.readAllBytes(pack("inner.zip", Map.of("rank0.json", trace(0))))));
        assertThatThrownBy(() -> load(outer))
                .hasMessageContaining("outer.tar/inner.zip is an archive inside an archive");
    }
}
