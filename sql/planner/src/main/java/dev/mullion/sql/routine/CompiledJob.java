package dev.mullion.sql.routine;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.kafka.KafkaLoad;
import dev.mullion.connector.kafka.Mapping;
import dev.mullion.connector.message.MessageFormat;
import dev.mullion.sql.grammar.MullionParser.LoadPartitionsContext;
import dev.mullion.sql.grammar.MullionParser.LoadSeparatorContext;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.statement.ClauseValues;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.load.LoadPlan;
import dev.mullion.store.routine.RoutineJob;
import dev.mullion.store.routine.RoutineJob.KnownColumn;
import dev.mullion.store.routine.Tolerance;
import dev.mullion.store.table.TableMetadata;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A job's definition, checked against its table as that is now.
 *
 * @param columns the table's stored columns, which the mapping was made for
 * @param unusedNames those of COLUMNS that nothing reads
 */
record CompiledJob(
        KafkaLoad load,
        LoadPlan plan,
        Tolerance tolerance,
        List<ColumnDefinition> columns,
        List<String> unusedNames) {

    static CompiledJob of(
            RoutineJob.Definition job, Clauses clauses, Warehouse warehouse, TableName name) {
        return LeaseScope.call(
                () ->
                        of(
                                job,
                                clauses,
                                warehouse,
                                name,
                                warehouse.table(name).snapshot().metadata()));
    }

    /** The table's columns. */
    static List<KnownColumn> known(TableMetadata table) {
        List<String> names = table.definition().columnNames();
        return IntStream.range(0, names.size())
                .mapToObj(at -> new KnownColumn(names.get(at), table.base().columnIds().get(at)))
                .toList();
    }

    /** The same columns under the names that they have now. */
    static List<KnownColumn> renamed(List<KnownColumn> columns, TableMetadata table) {
        List<KnownColumn> now = known(table);
        return columns.stream()
                .map(old -> now.stream().filter(it -> it.id() == old.id()).findFirst().orElse(old))
                .toList();
    }

    private static CompiledJob of(
            RoutineJob.Definition job,
            Clauses clauses,
            Warehouse warehouse,
            TableName name,
            TableMetadata table) {
        checkNames(job.columns(), renamed(job.columns(), table));
        JobProperties properties = new JobProperties(job.properties());
        MessageFormat format = properties.format(separator(clauses));
        MappingCompiler compiler = new MappingCompiler(job, clauses, format, table.definition());
        Mapping mapping = compiler.compile();
        // A reader checks its JSON paths as it opens.
        format.open(mapping.fields(), mapping.earlierFields(), properties.zone());
        LoadOptions options =
                LoadOptions.strict(properties.zone())
                        .withColumns(
                                mapping.targets().stream().map(ColumnDefinition::name).toList())
                        .inPartitions(
                                clauses.find(LoadPartitionsContext.class)
                                        .map(ClauseValues::partitions)
                                        .orElse(List.of()))
                        .streaming();
        try (Load load = Load.into(warehouse, name, options)) {
            return new CompiledJob(
                    new KafkaLoad(
                            SourceProperties.client(job.source()),
                            format,
                            mapping,
                            properties.batching(),
                            properties.maxWorkers()),
                    load.plan(),
                    properties.tolerance(),
                    table.definition().storedColumns(),
                    compiler.unusedNames());
        }
    }

    static String separator(Clauses clauses) {
        return clauses.find(LoadSeparatorContext.class)
                .map(
                        clause -> {
                            String text = ClauseValues.separator(clause);
                            if (text.isEmpty() || text.contains("\n") || text.contains("\r")) {
                                throw Positions.error(
                                        clause, "Give a separator, and one without a line break.");
                            }
                            // Scripts for Doris often escape the backslash too.
                            return text.equals("\\t") ? "\t" : text;
                        })
                .orElse("\t");
    }

    /** Under its old name the column's field would be read, and go nowhere. */
    private static void checkNames(List<KnownColumn> before, List<KnownColumn> now) {
        for (int at = 0; at < before.size(); at++) {
            if (!before.get(at).name().equalsIgnoreCase(now.get(at).name())) {
                throw new UserError(
                        "Column '%s' was renamed to '%s'. Give the job its COLUMNS again with ALTER ROUTINE LOAD, then RESUME."
                                .formatted(before.get(at).name(), now.get(at).name()));
            }
        }
    }
}
