package dev.mullion.sql.index;

import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.scan.Reading;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** A demand of a table, written over the columns of one of its indexes. */
final class IndexMatch {
    private final StoredScan scan;

    private final List<RexNode> values;
    private final List<Recipe> partials;
    private final IndexCost cost;

    /**
     * @param summarises whether a row may stand for any number of the table's, or for part of one
     */
    private IndexMatch(StoredScan base, IndexDefinition index, Demand demand, boolean summarises) {

        Reading reading = base.rows().reading().withIndex(index.name());
        scan = base.reading(base.rows().with(summarises ? reading.partial() : reading));
        IndexColumns columns = new IndexColumns(base, scan, index, summarises);
        if (!Implication.holds(demand.facts(), columns.where())) {
            throw new Mismatch("the query's filter does not imply its WHERE");
        }
        values = demand.values().stream().map(columns::translate).toList();
        List<RexNode> filters =
                demand.facts().stream().flatMap(fact -> columns.find(fact).stream()).toList();
        dev.mullion.store.table.TableScan plan = scan.plan(filters);
        Measures measures = new Measures(columns, plan);
        partials =
                demand.aggregates().stream()
                        .map(
                                measure ->
                                        summarises
                                                ? measures.partial(measure)
                                                : Recipe.unchanged(measure.arguments())
                                                        .map(columns::translate))
                        .toList();
        cost =
                IndexCost.of(
                        index,
                        index.groups() && !keepsRows(base.metadata().definition(), index),
                        index.groups() && !summarises,
                        plan.rows(),
                        filters);
    }

    /**
     * @throws Mismatch if the index is not sure to give the same answer
     */
    static IndexMatch of(StoredScan base, IndexDefinition index, Demand demand) {
        TableDefinition table = base.metadata().definition();
        boolean maySummarise =
                demand.measures() != null && index.groups() && table.model() != TableModel.UNIQUE;
        if (!keepsRows(table, index)) {
            if (!maySummarise) {
                throw new Mismatch("is aggregated, and the query needs the table's own rows");
            }
            return new IndexMatch(base, index, demand, true);
        }
        if (maySummarise && base.config().get(IndexRewrite.PARTIAL_ROWS)) {
            try {
                return new IndexMatch(base, index, demand, true);
            } catch (Mismatch needsMergedRows) {
                return new IndexMatch(base, index, demand, false);
            }
        }
        return new IndexMatch(base, index, demand, false);
    }

    IndexCost cost() {
        return cost;
    }

    /**
     * @param skipped what EXPLAIN says of the other indexes
     */
    Supply supply(List<String> skipped) {
        return new Supply(scan.reading(scan.rows().withNotes(skipped)).node(), values, partials);
    }

    /**
     * Whether the index, once merged, has one row for each of the table's that passes its WHERE.
     */
    private static boolean keepsRows(TableDefinition table, IndexDefinition index) {
        return table.model().merges() ? index.keyHas(table.key()) : !index.groups();
    }
}
