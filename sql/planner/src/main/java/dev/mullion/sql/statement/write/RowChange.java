package dev.mullion.sql.statement.write;

import dev.mullion.connector.ProvidedTable;
import dev.mullion.connector.SnapshotPins;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SplicedQuery;
import dev.mullion.sql.planner.DialectQuery;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Answer;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Statements;
import dev.mullion.sql.statement.Target;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.lease.Turns;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.table.Conflict;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableSnapshot;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.table.operations.Operation;

/**
 * What DELETE and UPDATE share. Each works on one snapshot and takes effect just after it, so loads
 * that commit meanwhile neither see it nor disturb it. If its rows are replaced meanwhile, it
 * starts again.
 */
public abstract class RowChange {
    private static final int MAX_ATTEMPTS = 20;

    final PlanningContext context;
    final ChosenRows chosen;
    public final Target target;

    RowChange(ChosenRows chosen, PlanningContext context) {
        this.context = context;
        this.chosen = chosen;
        this.target = Target.of(chosen.mention().name(), context.catalogs());
    }

    /** The query that picks the rows. */
    abstract DialectQuery query(ChangedRows rows);

    /** Makes the change, and returns how many rows it picked. */
    abstract long apply(ChangedRows rows);

    public final Operation operation() {
        if (target.stored().isEmpty() && !target.isView()) {
            return Statements.leaveToFlink(chosen.statement(), context);
        }
        Table table = target.table();
        if (!context.planner().getFlinkContext().isBatchMode()) {
            throw target.error("DELETE and UPDATE need batch mode.");
        }
        return (Command) () -> new Answer.Done(inTurn(table), List.of());
    }

    public final DialectQuery explained() {
        return onSnapshot(target.table(), this::query);
    }

    final DialectQuery plan(SplicedQuery query, ChangedRows rows) {
        return context.query(
                query.parse(), Positions.of(chosen.mention().name()), ProvidedTable.of(rows));
    }

    /** Starts a query for some columns of each picked row. */
    final SplicedQuery select(String quantifier, List<String> columns) {
        SplicedQuery query = chosen.begin().sql("SELECT " + quantifier);
        for (int i = 0; i < columns.size(); i++) {
            // The aliases keep ORDER BY on the table's own columns.
            query.sql((i == 0 ? "" : ", ") + chosen.column(columns.get(i)) + " AS `#" + i + "`");
        }
        return query;
    }

    final LoadOptions strictly(List<String> columns) {
        return LoadOptions.strict(context.config().getLocalTimeZone()).withColumns(columns);
    }

    private long inTurn(Table table) {
        Lease turn = new Turns(table.directory()).awaitStatement();
        try (turn) {
            return untilDone(table);
        }
    }

    private long untilDone(Table table) {
        Lease hold = table.holdCompaction();
        try (hold) {
            for (int attempt = 1; ; attempt++) {
                try {
                    return onSnapshot(table, this::apply);
                } catch (RuntimeException failure) {
                    if (attempt == MAX_ATTEMPTS || !Conflict.within(failure)) {
                        throw failure;
                    }
                }
            }
        }
    }

    /** A subquery on the changed table reads the same snapshot. */
    private <T> T onSnapshot(Table table, Function<ChangedRows, T> work) {
        try (SnapshotPins pins = SnapshotPins.open()) {
            var unused = target.resolved();
            TableSnapshot snapshot = pins.pinned(table).orElseThrow(target::unknown);
            List<String> partitions = chosen.mention().partitions();
            Reading reading =
                    partitions.isEmpty()
                            ? Reading.BASE
                            : Reading.BASE.withPartitions(
                                    At.node(
                                            target.place(),
                                            () ->
                                                    snapshot.metadata()
                                                            .partitionIds(
                                                                    target.name().name(),
                                                                    partitions)));
            return work.apply(new ChangedRows(target.name().name(), snapshot, reading));
        }
    }
}
