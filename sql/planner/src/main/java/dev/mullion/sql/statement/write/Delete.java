package dev.mullion.sql.statement.write;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.sql.grammar.MullionParser.DeleteContext;
import dev.mullion.sql.parse.SplicedQuery;
import dev.mullion.sql.planner.DialectQuery;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Loads;
import dev.mullion.sql.statement.Rebuilds;
import dev.mullion.sql.statement.SpooledColumn;
import dev.mullion.store.Scratch;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.index.Deletion;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** DELETE. A UNIQUE table gets tombstones; the others have the buckets rewritten that lose rows. */
public final class Delete extends RowChange {
    /** Row numbers come back in bitmaps of this span, so each belongs to one bucket. */
    private static final int ROWS_PER_BITMAP = 1 << 22;

    public Delete(DeleteContext statement, PlanningContext context) {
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
        SplicedQuery bitmaps =
                chosen.begin()
                        .sql(
                                "SELECT CAST(bitmap_to_base64(bitmap_union(to_bitmap(`#`))) AS BINARY) FROM (");
        numbers(bitmaps, rows).sql(") `#chosen` GROUP BY `#` DIV " + ROWS_PER_BITMAP);
        try (Scratch scratch = new Scratch(target.warehouse())) {
            List<Bitmap64> numbers =
                    SpooledColumn.read(
                            context.planner(),
                            plan(bitmaps, rows),
                            scratch,
                            text -> Bitmap64.read(Base64.getDecoder().decode(text)));
            if (!numbers.isEmpty()) {
                Rebuilds.run(
                        Deletion.of(rows.snapshot(), rows.positions(numbers), scratch.directory()),
                        target.warehouse(),
                        context);
            }
            return numbers.stream().mapToLong(Bitmap64::cardinality).sum();
        }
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
