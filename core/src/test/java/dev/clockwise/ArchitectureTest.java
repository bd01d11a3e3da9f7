package dev.clockwise;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameStartingWith;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.clockwise.internal.util.Downcall;
import java.util.List;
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
    void internalPackagesImportOnlyDownwards() {
        List<String> topFirst = List.of(
                "launch", "transfer", "queue", "memory", "context", "program", "data", "driver", "signal", "util");
        for (int i = 1; i < topFirst.size(); i++) {
            noClasses()
                    .that()
                    .resideInAPackage("..internal." + topFirst.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(topFirst.subList(0, i).stream()
                            .map(name -> "dev.clockwise.internal." + name)
                            .toArray(String[]::new))
                    .check(CORE);
        }
    }

    @Test
    void onlyTheDriverAndTheSignalGuardMakeForeignCalls() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..internal.driver", "..internal.signal", "..internal.util")
                .should()
                .callMethodWhere(target(owner(equivalentTo(Downcall.class))).and(target(nameStartingWith("call"))))
                .check(CORE);
    }

    @Test
    void nothingReflectsIntoJocl() {
        noClasses()
                .that()
                .resideInAPackage("..internal.driver")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.lang.reflect")
                .check(CORE);
        noClasses()
                .should()
                .callMethodWhere(target(nameStartingWith("privateLookupIn")))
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
