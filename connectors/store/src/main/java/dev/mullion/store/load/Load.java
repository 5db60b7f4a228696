package dev.mullion.store.load;

import dev.mullion.columnar.UserError;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata.LoadRecord;
import dev.mullion.store.table.TableSnapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One statement's load into one table, as the statement sees it. All rows appear, or none. */
public final class Load implements AutoCloseable {
    /** Stands for a column's default among the values given to {@link #insert}. */
    public static final Object DEFAULT = new Object();

    /** Rows read so far, by load id. An entry lasts as long as the load that holds its key. */
    private static final Map<String, AtomicLong> PROGRESS =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final Warehouse warehouse;
    private final LoadPlan plan;
    private final AtomicLong rowsSoFar = new AtomicLong();

    private Load(Warehouse warehouse, LoadPlan plan) {
        this.warehouse = warehouse;
        this.plan = plan;
        PROGRESS.put(plan.id(), rowsSoFar);
    }

    public static Load into(Warehouse warehouse, TableName name, LoadOptions options) {
        return begin(
                warehouse, name, warehouse.table(name).snapshot(), LoadPlan.Kind.PLAIN, options);
    }

    /** Overwrites a table with rows that were derived from its snapshot {@code read}. */
    public static Load rewriting(
            Warehouse warehouse, TableName name, TableSnapshot read, LoadOptions options) {
        return begin(warehouse, name, read, LoadPlan.Kind.REWRITE, options);
    }

    /** Loads a table that comes to exist with the load's commit. */
    public static Load intoNew(
            Warehouse warehouse, TableName name, TableDefinition definition, LoadOptions options) {
        if (warehouse.entries(name.database()).containsKey(name.name())) {
            throw Warehouse.taken(name);
        }
        targets(definition, options.columns());
        return begin(
                warehouse,
                name,
                warehouse.stageTable(definition).snapshot(),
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
     * Writes and commits rows here and now. A value is null, a String, Number, Boolean or byte[],
     * or {@link #DEFAULT}.
     */
    public LoadResult insert(List<? extends List<? extends @Nullable Object>> rows) {
        for (int row = 0; row < rows.size(); row++) {
            checkWidth(rows.get(row).size(), "row " + (row + 1));
        }
        LoadPart part = LiteralRows.write(plan, rows);
        LoadCommit.commit(warehouse, plan, 1, List.of(part));
        return result();
    }

    /** The rows that writers in this process have taken. */
    public long rowsSoFar() {
        return rowsSoFar.get();
    }

    /** What was committed. Call it once the load's job has finished. */
    public LoadResult result() {
        Table table = warehouse.table(plan.tableId());
        LoadRecord load =
                table.findLoad(table.snapshot(), plan.id(), plan.snapshot())
                        .orElseThrow(() -> new IllegalStateException("The load has not committed"));
        return new LoadResult(
                load.rows(),
                load.skipped(),
                load.skipped() == 0 ? null : plan.skippedRowsDirectory().toString());
    }

    /** Removes a new table that never got its name. A load that committed is left as it is. */
    @Override
    public void close() {
        if (plan.createsTable()) {
            warehouse.discardStaged(plan.tableId());
        }
    }

    static AtomicLong progress(String id) {
        return PROGRESS.getOrDefault(id, new AtomicLong());
    }

    private static Load begin(
            Warehouse warehouse,
            TableName name,
            TableSnapshot snapshot,
            LoadPlan.Kind kind,
            LoadOptions options) {
        Table table = snapshot.table();
        return new Load(
                warehouse,
                new LoadPlan(
                        UUID.randomUUID().toString(),
                        warehouse.root(),
                        name,
                        table.id(),
                        table.directory(),
                        kind,
                        snapshot.id(),
                        snapshot.metadata(),
                        targets(snapshot.definition(), options.columns()),
                        options,
                        warehouse.clock().instant()));
    }

    private static List<Integer> targets(TableDefinition table, List<String> names) {
        List<Integer> targets = new ArrayList<>();
        for (String name : names.isEmpty() ? table.columnNames() : names) {
            int position = table.position(name);
            if (targets.contains(position)) {
                throw new UserError("Column '%s' is listed twice.".formatted(name));
            }
            targets.add(position);
        }
        for (int position = 0; position < table.columns().size(); position++) {
            ColumnDefinition column = table.columns().get(position);
            if (!column.nullable()
                    && column.defaultValue() == null
                    && !targets.contains(position)) {
                throw new UserError(
                        "Column '%s' is NOT NULL and has no default, so the load must give it a value."
                                .formatted(column.name()));
            }
        }
        return targets;
    }
}
