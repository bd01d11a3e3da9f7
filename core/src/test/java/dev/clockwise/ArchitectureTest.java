package dev.clockwise;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.jocl.CL;
import org.jocl.Pointer;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.clockwise");

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(CORE);
    }

    @Test
    void onlyTheDriverPackageCallsJocl() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal.driver")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(CL.class, Pointer.class)
                .check(CORE);
        noClasses()
                .should()
                .callMethod(CL.class, "setExceptionsEnabled", boolean.class)
                .check(CORE);
    }

    @Test
    void onlyTheSignalGuardUsesJna() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal.signal")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.sun.jna..")
                .check(CORE);
    }

    @Test
    void nothingBeneathTheApiReachesUpToIt() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.clockwise")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.clockwise")
                .check(CORE);
        noClasses()
                .that()
                .resideInAnyPackage("..error", "..trace")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.clockwise.internal..")
                .check(CORE);
    }
}
