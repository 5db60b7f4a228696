package dev.mullion.store.load;

import dev.mullion.columnar.UserError;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.DefaultValue;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.index.Derivation;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.table.Intake;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableMetadata.LoadRecord;
import dev.mullion.store.table.TableSnapshot;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One statement's load into one table, as the statement sees it. All rows appear, or none. */
public final class Load implements AutoCloseable {
    /** Stands for a column's default among the values given to {@link #insert}. */
    public static final Object DEFAULT = new Object();

    private final Warehouse warehouse;
    private final LoadPlan plan;

    private Load(Warehouse warehouse, LoadPlan plan) {
        this.warehouse = warehouse;
        this.plan = plan;

        RunLog.note(plan);
    }

    public static Load into(Warehouse warehouse, TableName name, LoadOptions options) {
        Table table = warehouse.table(name);
        warehouse.beforeLoad(table);
        // A stream needs no history, and would keep all of it.
        TableSnapshot head = options.stream() ? LeaseScope.call(table::snapshot) : table.snapshot();
        return begin(warehouse, name, head, LoadPlan.Kind.PLAIN, options);
    }

    /** Overwrites a table with rows that were derived from its snapshot {@code read}. */
    public static Load rewriting(
            Warehouse warehouse, TableName name, TableSnapshot read, LoadOptions options) {
        return begin(warehouse, name, read, LoadPlan.Kind.REWRITE, options);
    }

    /**
     * Updates rows of a UNIQUE table that were read from {@code read}. Loads that commit meanwhile
     * stay the newer ones. The commit fails with a {@link Conflict} if anything else has touched
     * the same buckets.
     */
    public static Load changing(
            Warehouse warehouse, TableName name, TableSnapshot read, LoadOptions options) {
        return begin(warehouse, name, read, LoadPlan.Kind.UPDATE, options);
    }

    /**
     * Like {@link #changing}, but deletes. A row is a key, and then its sequence value if the table
     * has a sequence column outside the key.
     */
    public static Load deleting(
            Warehouse warehouse, TableName name, TableSnapshot read, LoadOptions options) {
        TableDefinition table = read.definition();
        List<String> columns = new ArrayList<>(table.key());
        table.sequenceColumn().filter(column -> !table.inKey(column)).ifPresent(columns::add);
        return begin(warehouse, name, read, LoadPlan.Kind.DELETE, options.withColumns(columns));
    }

    /** Loads a table that comes to exist with the load's commit. */
    public static Load intoNew(
            Warehouse warehouse, TableName name, TableDefinition definition, LoadOptions options) {
        return intoNew(warehouse, name, TableMetadata.initial(definition), options);
    }

    /** Likewise, for a table with partitions or rollups. */
    public static Load intoNew(
            Warehouse warehouse, TableName name, TableMetadata table, LoadOptions options) {
        if (warehouse.entries(name.database()).containsKey(name.name())) {
            throw Warehouse.taken(name);
        }
        targets(table.definition(), options.columns(), false);
        return begin(
                warehouse,
                name,
                warehouse.stageTable(name, table).snapshot(),
                LoadPlan.Kind.NEW_TABLE,
                options);
    }

    public LoadPlan plan() {
        return plan;
    }

    /** Fails unless the input has one column for each that the load fills. */
    public void checkWidth(int columns, String input) {
        if (columns != plan.targets().size()) {
            List<String> names = plan.targetColumns().stream().map(ColumnDefinition::name).toList();
            throw new UserError(
                    "Column count doesn't match: %s has %d values for the %d columns (%s)."
                            .formatted(input, columns, names.size(), String.join(", ", names)));
        }
    }

    /**
     * Writes and commits rows here and now. A value is null, a String, Number, Boolean or byte[], a
     * Bitmap64 or Hll, or {@link #DEFAULT}.
     */
    public LoadResult insert(Iterable<? extends List<? extends @Nullable Object>> rows) {
        LoadPart part =
                LiteralRows.write(
                        plan, rows, (row, number) -> checkWidth(row.size(), "row " + number));
        LoadCommit.commit(warehouse, plan, 1, List.of(part));
        return result();
    }

    /** What was committed. Call it once the load's job has finished. */
    public LoadResult result() {
        LoadRecord load = committed();
        // A new table's rows are committed first, and count for nothing if a rival then gets the
        // name.
        if (plan.createsTable() && !warehouse.publishTable(plan.tableId(), plan.name())) {
            throw Warehouse.taken(plan.name());
        }
        return new LoadResult(
                load.rows(),
                load.skipped(),
                load.skipped() == 0 ? null : plan.skippedRowsDirectory().toString());
    }

    private LoadRecord committed() {
        Table table = warehouse.table(plan.tableId());
        try {
            if (plan.options().stream()) {
                return LeaseScope.call(table::snapshot)
                        .metadata()
                        .intake()
                        .findStream(plan.id())
                        .map(Intake.StreamRecord::load)
                        .orElseGet(() -> new LoadRecord(plan.id(), 0, 0, 0, 0, false));
            }
            return table.findLoad(table.snapshot(), plan.id(), plan.snapshot())
                    .orElseThrow(() -> new IllegalStateException("The load has not committed"));
        } catch (UncheckedIOException outage) {
            throw new UserError(
                    "The load has committed, so do not run it again, but its counts are not known. "
                            + outage.getMessage(),
                    outage);
        }
    }

    /** Removes a new table that never got its name. A load that committed is left as it is. */
    @Override
    public void close() {
        if (plan.createsTable()) {
            warehouse.discardStaged(plan.tableId());
        }
    }

    private static Load begin(
            Warehouse warehouse,
            TableName name,
            TableSnapshot snapshot,
            LoadPlan.Kind kind,
            LoadOptions options) {
        Table table = snapshot.table();
        LoadPlan plan =
                new LoadPlan(
                        UUID.randomUUID().toString(),
                        warehouse.root(),
                        name,
                        table.id(),
                        table.directory(),
                        kind,
                        snapshot.id(),
                        snapshot.metadata(),
                        Derivation.of(snapshot.metadata(), snapshot.metadata().indexing().all()),
                        targets(
                                snapshot.definition(),
                                options.columns(),
                                kind == LoadPlan.Kind.DELETE),
                        options.partitions().isEmpty()
                                ? null
                                : snapshot.metadata()
                                        .partitionIds(name.name(), options.partitions()),
                        options,
                        warehouse.clock().instant());
        plan.checkLabel(snapshot);
        return new Load(warehouse, plan);
    }

    private static List<Integer> targets(
            TableDefinition table, List<String> names, boolean deletes) {
        List<Integer> targets = new ArrayList<>();
        for (String name : names.isEmpty() ? table.columnNames() : names) {
            int position = table.storedPosition(name);
            if (targets.contains(position)) {
                throw new UserError("Column '%s' is listed twice.".formatted(name));
            }
            targets.add(position);
        }
        List<ColumnDefinition> columns = table.storedColumns();
        for (int position = 0; position < columns.size() && !deletes; position++) {
            if (!targets.contains(position)) {
                checkMayBeLeftOut(table, columns.get(position));
            }
        }
        return targets;
    }

    private static void checkMayBeLeftOut(TableDefinition table, ColumnDefinition column) {
        if (table.sequenceColumn().filter(column.name()::equalsIgnoreCase).isPresent()
                && !DefaultValue.CURRENT_TIMESTAMP.equals(column.defaultValue())) {
            throw new UserError(
                    "You need to specify the sequence column '%s' among the load's columns, since it decides which row wins."
                            .formatted(column.name()));
        }
        if (!column.nullable() && column.defaultValue() == null && !column.type().holdsSets()) {
            throw new UserError(
                    "Column '%s' is NOT NULL and has no default, so the load must give it a value."
                            .formatted(column.name()));
        }
    }
}
