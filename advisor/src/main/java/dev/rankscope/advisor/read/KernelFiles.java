package dev.rankscope.advisor.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.rankscope.advisor.CpuSet;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The files below a machine's root. One that is absent or forbidden reads as empty, since most are optional. */
record KernelFiles(Path root) {
    private static final int MAX_BYTES = 1 << 22;

    String text(String path) {
        try (InputStream in = Files.newInputStream(root.resolve(path))) {
            return CharMatcher.anyOf("\0 \n\t").trimFrom(new String(in.readNBytes(MAX_BYTES), UTF_8));
        } catch (IOException e) {
            return "";
        }
    }

    /** Returns where a symbolic link points. */
    String link(String path) {
        try {
            return Files.readSymbolicLink(root.resolve(path)).toString();
        } catch (IOException e) {
            return "";
        }
    }

    /** Returns the names in a folder, sorted. */
    List<String> list(String path) {
        String[] names = root.resolve(path).toFile().list();
        return names == null ? List.of() : Arrays.stream(names).sorted().toList();
    }

    /** Returns the numbers of a folder's entries that are named with a prefix and a number, ascending. */
    List<Integer> numbered(String path, String prefix) {
        return list(path).stream()
                .filter(Pattern.compile(prefix + "\\d{1,9}").asMatchPredicate())
                .map(name -> Integer.valueOf(name.substring(prefix.length())))
                .sorted()
                .toList();
    }

    /** Reads a set from its list form, or from the mask that old kernels have in its place. */
    CpuSet cpus(String list, String mask) {
        String text = text(list);
        return text.isEmpty() ? CpuSet.parseMask(text(mask)) : CpuSet.parse(text);
    }

    /** Returns what follows a key in a file of {@code key: value} lines. */
    String field(String path, String key) {
        return text(path)
                .lines()
                .filter(line -> line.startsWith(key + ":"))
                .map(line -> line.substring(key.length() + 1).strip())
                .findFirst()
                .orElse("");
    }

    /** Returns a process's variables. */
    Map<String, String> environment(String process) {
        Map<String, String> variables = new HashMap<>();
        Splitter.on('\0')
                .splitToStream(text(process + "/environ"))
                .filter(entry -> entry.contains("="))
                .forEach(entry ->
                        variables.put(entry.substring(0, entry.indexOf('=')), entry.substring(entry.indexOf('=') + 1)));
        return variables;
    }

    /** Returns the {@code cpus} or {@code mems} of a process's cpuset, from the nearest cgroup that states them. */
    Optional<CpuSet> cpuset(String process, String what) {
        for (String line : text("proc/mounts").lines().toList()) {
            List<String> mount = Descriptions.words(line);
            boolean unified = mount.size() > 3 && mount.get(2).equals("cgroup2");
            if (unified
                    || (mount.size() > 3
                            && (mount.get(2).equals("cpuset")
                                    || (mount.get(2).equals("cgroup")
                                            && mount.get(3).contains("cpuset"))))) {
                String group = text(process + "/cgroup")
                        .lines()
                        .filter(entry -> unified ? entry.startsWith("0::") : entry.matches("\\d++:[^:]*cpuset.*"))
                        .map(entry -> entry.substring(entry.indexOf(':', entry.indexOf(':') + 1) + 1))
                        .findFirst()
                        .orElse(text(process + "/cpuset"));
                for (; ; group = group.substring(0, Math.max(0, group.lastIndexOf('/')))) {
                    // Version 1 keeps its effective set equal to this one, and old kernels have only this.
                    String list =
                            text(mount.get(1).substring(1) + group + "/cpuset." + what + (unified ? ".effective" : ""));
                    // The cpuset file system, and a mount with noprefix, leave the prefix out.
                    list = list.isEmpty() && !unified ? text(mount.get(1).substring(1) + group + "/" + what) : list;
                    if (!list.isEmpty()) {
                        return Optional.of(CpuSet.parse(list));
                    } else if (group.isEmpty()) {
                        break;
                    }
                }
            }
        }
        return Optional.empty();
    }
}
