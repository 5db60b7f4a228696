package dev.mullion.sql.planner;

import dev.mullion.columnar.text.Collation;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.planner.operations.PlannerQueryOperation;

/**
 * A planned query. Flink needs unique field names, so MySQL's column names are kept beside them.
 */
public final class DialectQuery extends PlannerQueryOperation {
    private final List<String> labels;
    private final Map<Integer, Collation> collations;
    private final boolean readsSession;

    DialectQuery(
            RelNode plan,
            List<String> labels,
            Map<Integer, Collation> collations,
            boolean readsSession,
            Supplier<String> sql) {
        super(plan, sql);
        this.labels = List.copyOf(labels);
        this.collations = Map.copyOf(collations);
        this.readsSession = readsSession;
    }

    /** Whether the plan holds the time of its statement, a variable or the like. */
    public boolean readsSession() {
        return readsSession;
    }

    /** By position, the collations of any query's result columns that have one. */
    public static Map<Integer, Collation> collations(QueryOperation query) {
        return query instanceof DialectQuery ours ? ours.collations : Map.of();
    }

    /** The names of any query's result columns. Two may be the same. */
    public static List<String> labels(QueryOperation query) {
        return query instanceof DialectQuery ours
                ? ours.labels
                : query.getResolvedSchema().getColumnNames();
    }
}
