package dev.clockwise.profiling;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.clockwise.Queue;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PROFILING = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.clockwise.profiling");

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.clockwise.(**)").should().beFreeOfCycles().check(PROFILING);
    }

    @Test
    void itUsesOnlyWhatCoreOffersToAll() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.jocl..",
                        "dev.clockwise.internal.(driver|queue|memory|context|util|data|launch|program|transfer|signal)")
                .check(PROFILING);
    }

    @Test
    void aBenchmarkFinishesItsQueueOnlyWhereItCanBeCancelled() {
        noClasses()
                .that()
                .resideInAPackage("..benchmark")
                .and()
                .doNotHaveSimpleName("Waits")
                .should()
                .callMethod(Queue.class, "finish")
                .check(PROFILING);
    }

    @Test
    void rulesAndExportersReadOnlyTheProfile() {
        noClasses()
                .that()
                .resideInAnyPackage("..diagnosis", "..export", "..model")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.clockwise", "dev.clockwise.profiling", "..record", "..benchmark")
                .check(PROFILING);
    }
}
