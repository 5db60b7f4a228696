package dev.mullion.sql.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.udf.functions.Library;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlOperator;
import org.apache.flink.table.module.CoreModule;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;
import org.junit.jupiter.api.Test;

/** Putting our module before Flink's must not change what other queries mean. */
class ModuleNamesTest {
    @Test
    void replacesOnlyFlinksBitmapFunctions() {
        Stream<String> flinks =
                Stream.concat(
                        CoreModule.INSTANCE.listFunctions().stream(),
                        FlinkSqlOperatorTable.instance(true).getOperatorList().stream()
                                .map(SqlOperator::getName));

        assertThat(
                        flinks.map(name -> name.toLowerCase(Locale.ROOT))
                                .filter(Library.forFlink()::containsKey))
                .containsOnly(
                        "bitmap_and",
                        "bitmap_andnot",
                        "bitmap_or",
                        "bitmap_xor",
                        "bitmap_to_array",
                        "bitmap_to_string");
    }
}
