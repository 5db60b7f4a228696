package dev.mullion.sql.statement;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.sql.grammar.MullionParser.DeleteContext;
import dev.mullion.sql.job.JobPlan;
import dev.mullion.sql.parse.SplicedQuery;
import dev.mullion.sql.planner.DialectQuery;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.index.Deletion;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** DELETE. A UNIQUE table gets tombstones; the others have the buckets rewritten that lose rows. */
final class Delete extends RowChange {
    /** Row numbers come back in bitmaps of this span, so each belongs to one bucket. */
    private static final int ROWS_PER_BITMAP = 1 << 22;

    Delete(DeleteContext statement, PlanningContext context) {
        super(ChosenRows.of(statement, context.catalogs()), context);
    }

    @Override
    DialectQuery query(ChangedRows rows) {
        if (rows.unique()) {
            SplicedQuery keys =
                    select(chosen.joined() ? "DISTINCT" : "", tombstone(rows.definition()));
            return plan(chosen.limit(chosen.source(keys, rows)), rows);
        }
        return plan(numbers(chosen.begin(), rows), rows);
    }

    @Override
    long apply(ChangedRows rows) {
        if (rows.unique()) {
            LoadOptions options = strictly(tombstone(rows.definition()));
            try (Load load =
                    Load.deleting(target.warehouse(), target.name(), rows.snapshot(), options)) {
                return Loads.fill(load, query(rows), context).rows();
            }
        }
        SplicedQuery bitmaps = chosen.begin().sql("SELECT bitmap_union(to_bitmap(`#`)) FROM (");
        numbers(bitmaps, rows).sql(") `#chosen` GROUP BY `#` DIV " + ROWS_PER_BITMAP);
        List<Bitmap64> numbers =
                JobPlan.collect(context.planner(), plan(bitmaps, rows), Integer.MAX_VALUE).stream()
                        .map(row -> (Bitmap64) Objects.requireNonNull(row[0]))
                        .toList();
        if (!numbers.isEmpty()) {
            Rebuilds.run(Deletion.of(rows.snapshot(), rows.positions(numbers)), context);
        }
        return numbers.stream().mapToLong(Bitmap64::cardinality).sum();
    }

    private SplicedQuery numbers(SplicedQuery query, ChangedRows rows) {
        return chosen.limit(
                chosen.source(query.sql("SELECT " + chosen.column(rows.mark()) + " AS `#`"), rows));
    }

    private static List<String> tombstone(TableDefinition table) {
        Stream<String> sequence =
                table.sequenceColumn().filter(name -> !table.inKey(name)).stream();
        return Stream.concat(table.key().stream(), sequence).toList();
    }
}
