package dev.mullion.cli.crash;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.index.Deletion;
import dev.mullion.store.index.Indexes;
import dev.mullion.store.index.Rebuild;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs commands on the store itself. With no Flink to start, such a process is cheap to kill. */
record StoreDoor(Warehouse warehouse) implements Function<Command, Sums> {
    static final List<ColumnDefinition> COLUMNS =
            List.of(
                    ColumnDefinition.of("day", SqlType.DATE).notNull(),
                    ColumnDefinition.of("lane", SqlType.INT),
                    ColumnDefinition.of("k", SqlType.INT),
                    ColumnDefinition.of("v", SqlType.BIGINT));

    private static final LoadOptions STRICT = LoadOptions.strict(ZoneOffset.UTC);

    @Override
    public Sums apply(Command command) {
        return LeaseScope.call(() -> run(command, warehouse.table(command.table())));
    }

    private Sums run(Command command, Table table) {
        TableName spare = Command.spare(command.lane());
        switch (command.kind()) {
            case QUERY -> {
                return Sums.read(table.snapshot());
            }
            case LOAD ->
                    insert(
                            Load.into(
                                    warehouse, command.table(), STRICT.withLabel(command.label())),
                            command);
            case DELETE -> delete(command, table.snapshot());
            case ADD_ROLLUP -> addRollup(command, table);
            case DROP_ROLLUP ->
                    table.commit(
                            head ->
                                    Optional.of(
                                            Table.Change.of(
                                                    Indexes.drop(
                                                            head.metadata(),
                                                            Command.rollup(command.lane())),
                                                    head.ledger())));
            case COMPACT -> warehouse.upkeep().compact(command.table(), List.of());
            case EXPIRE -> {
                warehouse.beforeLoad(table);
                warehouse.upkeep().round(() -> false);
            }
            case CREATE_SPARE ->
                    insert(
                            Load.intoNew(
                                    warehouse,
                                    spare,
                                    TableDefinition.builder(COLUMNS).build(),
                                    STRICT),
                            command);
            case DROP_SPARE -> {
                if (command.otherWay()) {
                    warehouse.purge(spare);
                } else {
                    warehouse.drop(spare);
                }
            }
        }
        return new Sums();
    }

    private static void insert(Load load, Command command) {
        try (load) {
            load.insert(command.rows().stream().map(Command.Row::values).toList());
        }
    }

    private static void addRollup(Command command, Table table) {
        TableDefinition definition = table.snapshot().definition();
        IndexDefinition rollup =
                IndexDefinition.rollup(
                        definition,
                        Command.rollup(command.lane()),
                        command.rollupColumns(),
                        List.of());
        try (Rebuild build = Indexes.add(table, definition, List.of(rollup))) {
            build.run();
        }
    }

    private void delete(Command command, TableSnapshot read) {
        if (command.model() == TableModel.UNIQUE) {
            try (Load load = Load.deleting(warehouse, command.table(), read, STRICT)) {
                load.insert(
                        Sums.scan(read, Reading.BASE, "lane", "k", "day").stream()
                                .filter(row -> isDoomed(row, command))
                                .map(
                                        row ->
                                                List.of(
                                                        LocalDate.ofEpochDay(row[2]).toString(),
                                                        row[0],
                                                        row[1]))
                                .toList());
            }
            return;
        }
        Map<DataFile.Bucket, Bitmap64> positions = new HashMap<>();
        for (DataFile file : read.files(TableMetadata.BASE_ID)) {
            positions.computeIfAbsent(file.bucket(), bucket -> doomed(command, read, bucket));
        }
        positions.values().removeIf(Bitmap64::isEmpty);
        Deletion.of(read, positions).run();
    }

    private static Bitmap64 doomed(Command command, TableSnapshot read, DataFile.Bucket bucket) {
        Reading reading =
                Reading.BASE
                        .withPartitions(Set.of(bucket.partition()))
                        .withBuckets(Set.of(bucket.number()));
        List<long[]> rows = Sums.scan(read, reading, "lane", "k");
        return Bitmap64.of(
                IntStream.range(0, rows.size())
                        .filter(at -> isDoomed(rows.get(at), command))
                        .asLongStream()
                        .toArray());
    }

    private static boolean isDoomed(long[] laneAndKey, Command command) {
        return laneAndKey[0] == command.lane() && command.deletes(laneAndKey[1]);
    }
}
