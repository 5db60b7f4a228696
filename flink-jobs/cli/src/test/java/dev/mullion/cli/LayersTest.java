package dev.mullion.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The layering that docs/architecture.md describes. */
class LayersTest {
    /** Each may use only those before it. */
    private static final List<String> LAYERS =
            Stream.of("columnar", "udf", "store", "connector", "runtime", "sql", "cli")
                    .map(name -> "dev.mullion." + name + "..")
                    .toList();

    private static final JavaClasses PRODUCT =
            new ClassFileImporter()
                    .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                    .importPackages("dev.mullion");

    @Test
    void layersUseOnlyEarlierOnes() {
        for (int i = 0; i < LAYERS.size() - 1; i++) {
            forbid(LAYERS.get(i), LAYERS.subList(i + 1, LAYERS.size()).toArray(String[]::new));
        }
    }

    @Test
    void everyClassIsInALayer() {
        noClasses().should().resideOutsideOfPackages(LAYERS.toArray(String[]::new)).check(PRODUCT);
    }

    @Test
    void columnarKnowsNeitherFlinkNorPaimon() {
        forbid("dev.mullion.columnar..", "org.apache.flink..", "org.apache.paimon..");
    }

    @Test
    void theStoreKnowsNoFlink() {
        forbid("dev.mullion.store..", "org.apache.flink..");
    }

    @Test
    void plannerInternalsStayInSql() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.mullion.sql..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.flink.table.planner..", "org.apache.calcite..", "scala..")
                .check(PRODUCT);
    }

    private static void forbid(String layer, String... packages) {
        noClasses()
                .that()
                .resideInAPackage(layer)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages)
                .check(PRODUCT);
    }
}
