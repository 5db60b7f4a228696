package dev.mullion.sql.statement.report;

import dev.mullion.sql.grammar.MullionParser.ShowAlterContext;
import dev.mullion.sql.grammar.MullionParser.ShowDataContext;
import dev.mullion.sql.grammar.MullionParser.ShowDynamicPartitionsContext;
import dev.mullion.sql.grammar.MullionParser.ShowFrontendConfigContext;
import dev.mullion.sql.grammar.MullionParser.ShowMaterializedViewContext;
import dev.mullion.sql.grammar.MullionParser.ShowPartitionsContext;
import dev.mullion.sql.grammar.MullionParser.ShowProcContext;
import dev.mullion.sql.grammar.MullionParser.ShowRecycleBinContext;
import dev.mullion.sql.grammar.MullionParserBaseVisitor;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Databases;
import dev.mullion.sql.statement.PartitionChoice;
import dev.mullion.sql.statement.Target;
import dev.mullion.sql.statement.schema.IndexChanges;
import dev.mullion.sql.statement.schema.PartitionChanges;
import dev.mullion.store.ColocationGroups;
import dev.mullion.store.RecycleBin;
import dev.mullion.store.colocation.Replicas;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.partition.DynamicRule;
import dev.mullion.store.partition.Partitions;
import dev.mullion.store.table.Indexing;
import dev.mullion.store.table.Ledger;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableMetadata.Index;
import dev.mullion.store.table.TableSnapshot;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.operations.Operation;

/** Doris's SHOW statements on indexes, partitions and upkeep, with its column names. */
public final class TableReports extends MullionParserBaseVisitor<Operation> {
    private static final String NONE = "N/A";
    private static final String GROUPS = "/colocation_group";

    private final PlanningContext context;
    private final CatalogManager catalogs;

    public TableReports(PlanningContext context) {
        this.context = context;
        this.catalogs = context.catalogs();
    }

    @Override
    public Operation visitShowMaterializedView(ShowMaterializedViewContext statement) {
        Target target = new IndexChanges(context).tableOf(statement.view, statement.table);
        TableMetadata table = target.table().snapshot().metadata();
        IndexDefinition view =
                At.node(statement.view, () -> table.index(IndexChanges.lastName(statement.view)))
                        .definition();
        if (view.kind() != IndexDefinition.Kind.VIEW) {
            throw Positions.error(
                    statement.view,
                    "'%s' is not a materialized view. SHOW CREATE TABLE has the rollups."
                            .formatted(view.name()));
        }
        return listing("TableName ViewName CreateStmt")
                .add(target.name().name(), view.name(), view.createText())
                .show();
    }

    @Override
    public Operation visitShowAlter(ShowAlterContext statement) {
        List<Target> tables = Target.storedIn(statement.word(), statement, catalogs);
        return (statement.alterationKind().COLUMN() == null
                        ? builds(tables)
                        : columnChanges(tables))
                .namedBy("TableName")
                .show(statement.showFilter());
    }

    @Override
    public Operation visitShowPartitions(ShowPartitionsContext statement) {
        PartitionChoice.refuseTemporary(statement.TEMPORARY());
        Target target = Target.of(statement.qualifiedName(), catalogs);
        TableDefinition table = target.table().snapshot().definition();
        Distribution distribution = table.distribution();
        Listing listing =
                listing(
                        "PartitionId PartitionName VisibleVersion VisibleVersionTime State PartitionKey Range DistributionKey"
                                + " Buckets ReplicationNum StorageMedium DataSize RowCount");
        for (Partitions.Info partition : PartitionChanges.of(target).list()) {
            listing.add(
                    partition.partition().id(),
                    partition.name(),
                    partition.version(),
                    time(partition.versionMillis()),
                    "NORMAL",
                    String.join(", ", table.partitioning().columns()),
                    partition.range(),
                    distribution.hashed() ? String.join(", ", distribution.columns()) : "RANDOM",
                    partition.partition().buckets(),
                    Replicas.of(table.properties()).count(),
                    table.properties()
                            .getOrDefault("storage_medium", "HDD")
                            .toUpperCase(Locale.ROOT),
                    partition.bytes(),
                    partition.rows());
        }
        return listing.namedBy("PartitionName").show(statement.showFilter());
    }

    @Override
    public Operation visitShowData(ShowDataContext statement) {
        return DataSizes.of(statement, context);
    }

    @Override
    public Operation visitShowDynamicPartitions(ShowDynamicPartitionsContext statement) {
        Listing listing =
                listing(
                        "TableName Enable TimeUnit Start End Prefix Buckets ReplicationNum ReplicaAllocation StartOf LastUpdateTime"
                                + " LastSchedulerTime State LastCreatePartitionMsg LastDropPartitionMsg ReservedHistoryPeriods");
        for (Target target : Target.storedIn(statement.word(), statement, catalogs)) {
            TableSnapshot table = target.table().snapshot();
            DynamicRule.of(table.definition())
                    .ifPresent(rule -> addRule(listing, target, table, rule));
        }
        return listing.show(statement.showFilter());
    }

    @Override
    public Operation visitShowRecycleBin(ShowRecycleBinContext statement) {
        Listing listing =
                listing("Type Name DbId TableId PartitionId DropTime DataSize DbName TableName");
        for (RecycleBin.Entry entry : Databases.warehouse(catalogs).recycleBin().entries()) {
            listing.add(
                    StringUtils.capitalize(Names.fold(entry.type().name())),
                    entry.name(),
                    entry.databaseId(),
                    entry.type() == RecycleBin.Type.DATABASE ? null : entry.tableId(),
                    entry.type() == RecycleBin.Type.PARTITION ? entry.partitionId() : null,
                    time(entry.droppedAtMillis()),
                    entry.bytes(),
                    entry.database(),
                    entry.table());
        }
        return listing.namedBy("Name").show(statement.showFilter());
    }

    @Override
    public Operation visitShowProc(ShowProcContext statement) {
        if (!Names.text(statement.getStop()).matches(GROUPS + "/?")) {
            throw Positions.error(
                    statement.getStop(),
                    "SHOW PROC supports only '"
                            + GROUPS
                            + "': buckets belong to no particular node.");
        }
        Listing listing =
                listing(
                        "GroupId GroupName TableIds BucketsNum ReplicaAllocation DistCols IsStable ErrorMsg TableNames");
        for (ColocationGroups.Group group : Databases.warehouse(catalogs).colocation().groups()) {
            listing.add(
                    group.databaseId() + "." + group.id(),
                    group.databaseId() == 0
                            ? group.name()
                            : group.databaseId() + "_" + group.name(),
                    joined(group.tables().keySet()),
                    group.schema().buckets(),
                    group.schema().replicas().allocation(),
                    joined(group.schema().columnTypes()),
                    true,
                    "",
                    joined(group.tables().values()));
        }
        return listing.show();
    }

    @Override
    public Operation visitShowFrontendConfig(ShowFrontendConfigContext statement) {
        Listing listing = listing("Key Value Type IsMutable MasterOnly Comment");
        Databases.warehouse(catalogs)
                .settings()
                .list()
                .forEach(
                        (setting, value) ->
                                listing.add(
                                        setting.toString(),
                                        value,
                                        setting.isSwitch() ? "boolean" : "long",
                                        true,
                                        false,
                                        setting.description()));
        return listing.show(statement.showFilter());
    }

    private Listing builds(List<Target> tables) {
        Listing listing =
                listing(
                        "JobId TableName CreateTime FinishTime BaseIndexName RollupIndexName RollupId TransactionId State Msg Progress Timeout");
        for (Target target : tables) {
            Indexing indexes = target.table().snapshot().metadata().indexing();
            String table = target.name().name();
            for (Index index : indexes.all().subList(1, indexes.all().size())) {
                listing.add(
                        index.id(),
                        table,
                        time(index.createdMillis()),
                        time(index.finishedMillis()),
                        table,
                        index.definition().name(),
                        index.id(),
                        null,
                        indexes.building().contains(index) ? "RUNNING" : "FINISHED",
                        "");
            }
        }
        return listing;
    }

    private Listing columnChanges(List<Target> tables) {
        Listing listing =
                listing(
                        "JobId TableName CreateTime FinishTime IndexName IndexId OriginIndexId SchemaVersion TransactionId State Msg Progress Timeout");
        for (Target target : tables) {
            TableMetadata table = target.table().snapshot().metadata();
            String name = target.name().name();
            int base = table.base().id();
            for (int at = table.alterations().size() - 1; at >= 0; at--) {
                long millis = table.alterations().get(at).millis();
                listing.add(
                        millis,
                        name,
                        time(millis),
                        time(millis),
                        name,
                        base,
                        base,
                        null,
                        null,
                        "FINISHED",
                        "");
            }
        }
        return listing;
    }

    private static void addRule(
            Listing listing, Target target, TableSnapshot table, DynamicRule rule) {
        Map<String, String> properties = table.definition().properties();
        Replicas replicas =
                Replicas.declared(properties, DynamicRule.PREFIX)
                        .orElseGet(() -> Replicas.of(properties));
        Ledger.Pass pass =
                Objects.requireNonNullElse(table.ledger().lastPass(), new Ledger.Pass(0, 0, ""));
        listing.add(
                target.name().name(),
                rule.enabled(),
                rule.unit(),
                rule.start(),
                rule.end(),
                rule.prefix(),
                rule.buckets(),
                replicas.count(),
                replicas.allocation(),
                rule.startOf(),
                time(pass.updatedAtMillis()),
                time(pass.ranAtMillis()),
                pass.problem().isEmpty() ? "NORMAL" : "ERROR",
                pass.problem().isEmpty() ? NONE : pass.problem(),
                NONE,
                rule.reservedText());
    }

    private Listing listing(String columns) {
        return new Listing(context, columns.split(" "));
    }

    private static Object time(long millis) {
        return millis == 0 ? NONE : Instant.ofEpochMilli(millis);
    }

    private static String joined(Collection<?> values) {
        return values.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }
}
