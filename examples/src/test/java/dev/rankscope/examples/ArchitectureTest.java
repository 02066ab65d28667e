package dev.rankscope.examples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.rankscope.core.Finding;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the direction of dependencies inside the modules, which Maven cannot see. */
class ArchitectureTest {
    private static final JavaClasses LIBRARIES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/rankscope/examples/"))
            .importPackages("dev.rankscope");

    /** Each line lists a module's packages from the bottom up. Those joined by a bar stand side by side. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "core: data job",
                "formats: json|sqlite chrome kineto|ascend|nsight file",
                "collectives: measure stats|vote|whatif detect explain",
                "scheduling: engine log slurm view|tune",
                "advisor: read plan export audit"
            })
    void aPackageUsesOnlyThoseBelowIt(String line) {
        List<String> words = Splitter.on(' ').splitToList(line.replace(":", ""));
        List<String> notBelow = new ArrayList<>();
        for (String layer : Lists.reverse(words.subList(1, words.size()))) {
            List<String> packages = Splitter.on('|')
                    .splitToStream(layer)
                    .map(name -> "dev.rankscope." + words.get(0) + "." + name)
                    .toList();
            notBelow.addAll(packages);
            for (String one : packages) {
                noClasses()
                        .that()
                        .resideInAPackage(one)
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(notBelow.stream()
                                .filter(other -> !other.equals(one))
                                .toArray(String[]::new))
                        .check(LIBRARIES);
            }
        }
    }

    @Test
    void detectorsHaveNoState() {
        classes()
                .that()
                .implement("dev.rankscope.collectives.detect.Detector")
                .should()
                .haveOnlyFinalFields()
                .check(LIBRARIES);
        fields().that()
                .areDeclaredInClassesThat()
                .implement("dev.rankscope.collectives.detect.Detector")
                .should()
                .beStatic()
                .check(LIBRARIES);
    }

    @Test
    void arithmeticWritesNoWords() {
        noClasses()
                .that()
                .resideInAnyPackage("..collectives.measure", "..collectives.detect", "..collectives.whatif")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Text.class, Finding.class)
                .check(LIBRARIES);
    }

    @Test
    void noLibraryKeepsMutableStaticState() {
        fields().that()
                .areStatic()
                .and()
                .doNotHaveModifier(JavaModifier.SYNTHETIC)
                .should()
                .beFinal()
                .check(LIBRARIES);
    }
}
