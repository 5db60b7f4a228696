package dev.mullion.sql.parse;

import dev.mullion.columnar.text.Collation;
import dev.mullion.sql.dialect.DialectFunctions;
import dev.mullion.sql.subquery.Subquery;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** What the names in a query refer to, beyond the query itself. */
public interface Resolver {
    /**
     * A table as Calcite will find it, under the single name {@code key}.
     *
     * @param collations of the columns that have one, by position
     */
    record Table(
            String key,
            List<String> path,
            List<String> columns,
            Map<Integer, Collation> collations) {}

    /** What FROM asks of a stored table: one index or the base, and some partitions or all. */
    record Part(@Nullable String index, List<String> partitions) {
        public static final Part WHOLE = new Part(null, List.of());
    }

    Table table(List<String> name, Part part, SqlParserPos position);

    Table tableFunction(String name, Map<String, String> arguments, SqlParserPos position);

    /** A table of these rows, whose columns each have one type. */
    Table constants(List<String> columns, List<List<RexLiteral>> rows);

    /**
     * A correlated subquery in FROM. {@code outerColumns} is a query that selects what it reads.
     */
    Table lateral(BoundQuery query, Subquery parameters, SqlNode outerColumns);

    /** The value of a variable, whose name is given with its one or two at signs. */
    @Nullable Object variable(String name);

    DialectFunctions functions();
}
