package dev.mullion.cli.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.store.Warehouse;
import dev.mullion.store.WarehouseCheck;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.apache.paimon.fs.FileStatus;

/** One warehouse under attack, with its models and the count of what has happened to it. */
final class Run {
    static final List<TableModel> MODELS = List.of(TableModel.values());
    static final String LONG_QUERIES = "long queries that outlived their files' use";

    private static final String KILLS = "kills";
    private static final String SQL_KILLS = "kills of SQL sessions";

    private final Path root;
    private final FastClock clock;
    private final Jvms jvms;
    private final int kills;
    private final Warehouse warehouse;
    private final Map<TableModel, Model> models = new EnumMap<>(TableModel.class);
    private final Map<String, Integer> counts = new ConcurrentSkipListMap<>();
    private volatile boolean stopped;

    Run(Path root, FastClock clock, Jvms jvms, int lanes, int kills) {
        this.root = root;
        this.clock = clock;
        this.jvms = jvms;
        this.kills = kills;
        warehouse = FaultyFiles.open(root.toString(), clock);
        warehouse.settings().set(Map.of("catalog_trash_expire_second", "43200"));
        for (TableModel model : TableModel.values()) {
            models.put(model, new Model(model, lanes, clock));
            warehouse.createTable(Command.table(model), definition(model));
        }
    }

    FastClock clock() {
        return clock;
    }

    Warehouse warehouse() {
        return warehouse;
    }

    Table table(TableModel model) {
        return warehouse.table(Command.table(model));
    }

    Model model(TableModel model) {
        return models.get(model);
    }

    WorkerProcess start(boolean sql) throws IOException {
        return jvms.start(root, sql);
    }

    void count(String event) {
        counts.merge(event, 1, Integer::sum);
    }

    /** Only for a kill between a command and its answer. */
    void countKill(boolean sql, Command.Kind kind) {
        count(KILLS);
        count("kills in " + kind);
        if (sql) {
            count(SQL_KILLS);
        }
    }

    Map<String, Integer> counts() {
        return counts;
    }

    boolean isOver() {
        return stopped
                || (counts.getOrDefault(KILLS, 0) >= kills
                        && counts.containsKey(SQL_KILLS)
                        && counts.containsKey(LONG_QUERIES));
    }

    void stop() {
        stopped = true;
    }

    /**
     * Takes a snapshot, lets {@code pause} wait, and then reads all its indexes and verifies them.
     */
    void query(TableModel table, Consumer<TableSnapshot> pause) {
        Model model = model(table);
        LeaseScope scope = LeaseScope.open();
        try (scope) {
            Model.Mark before = model.mark();
            TableSnapshot snapshot = table(table).snapshot();
            Model.Mark after = model.mark();
            pause.accept(snapshot);
            model.verify(Sums.read(snapshot), before, after);
        }
    }

    /** Fails if {@code mullion check} finds damage. Returns the leftovers that it reports. */
    List<FileStatus> check() {
        List<FileStatus> leftovers = new ArrayList<>();
        new WarehouseCheck(
                        warehouse.root(),
                        clock.utc(),
                        (part, found) -> {
                            assertThat(found.damage()).as(part).isEmpty();
                            leftovers.addAll(found.leftovers());
                        })
                .checkAll();
        count("checks");
        return leftovers;
    }

    private static TableDefinition definition(TableModel model) {
        List<ColumnDefinition> columns = new ArrayList<>(StoreDoor.COLUMNS);
        if (model == TableModel.AGGREGATE) {
            columns.set(3, columns.get(3).withAggregation(AggregateWord.SUM));
        }
        return TableDefinition.builder(columns)
                .key(model, List.of("day", "lane", "k"))
                .partitioning(Partitioning.range(List.of("day")))
                .distribution(Distribution.hash(List.of("k"), 2))
                .properties(
                        Map.of(
                                "dynamic_partition.time_unit", "DAY",
                                "dynamic_partition.start", "-1",
                                "dynamic_partition.end", "2",
                                "dynamic_partition.prefix", "p"))
                .build();
    }
}
