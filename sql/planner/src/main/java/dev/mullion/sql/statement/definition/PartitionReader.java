package dev.mullion.sql.statement.definition;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.CallContext;
import dev.mullion.sql.grammar.MullionParser.ColumnContext;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.FixedRangeContext;
import dev.mullion.sql.grammar.MullionParser.FunctionCallContext;
import dev.mullion.sql.grammar.MullionParser.InTuplesContext;
import dev.mullion.sql.grammar.MullionParser.InValuesContext;
import dev.mullion.sql.grammar.MullionParser.LessThanContext;
import dev.mullion.sql.grammar.MullionParser.PartitionDefinitionContext;
import dev.mullion.sql.grammar.MullionParser.PartitionSeriesContext;
import dev.mullion.sql.grammar.MullionParser.PartitionTupleContext;
import dev.mullion.sql.grammar.MullionParser.PartitionValueContext;
import dev.mullion.sql.grammar.MullionParser.PartitionValuesContext;
import dev.mullion.sql.grammar.MullionParser.PartitioningContext;
import dev.mullion.sql.grammar.MullionParser.PlainContext;
import dev.mullion.sql.grammar.MullionParser.PropertyListContext;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Literals;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.partition.PartitionSpec;
import dev.mullion.store.partition.PartitionSpec.Value;
import dev.mullion.store.partition.Partitions;
import dev.mullion.store.table.TableMetadata;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Reads PARTITION BY and the definitions of partitions. */
public final class PartitionReader {
    private PartitionReader() {}

    /** As in Doris, {@code date_trunc} implies AUTO, and with no kind a function means RANGE. */
    static Partitioning partitioning(PartitioningContext clause) {
        List<ExpressionContext> keys = clause.expression();
        if (clause.LIST() == null
                && keys.size() == 1
                && keys.get(0) instanceof PlainContext plain
                && plain.value() instanceof CallContext call) {
            return truncated(call.functionCall());
        }
        List<String> columns = keys.stream().map(PartitionReader::column).toList();
        if (clause.AUTO() == null) {
            if (clause.kind == null) {
                throw Positions.error(clause, "Write PARTITION BY RANGE or PARTITION BY LIST.");
            }
            return clause.LIST() == null ? Partitioning.range(columns) : Partitioning.list(columns);
        }
        if (clause.RANGE() != null) {
            throw Positions.error(
                    keys.get(0),
                    "AUTO PARTITION BY RANGE needs one date_trunc(column, 'unit'), which says how wide a partition is.");
        }
        return Partitioning.autoList(columns);
    }

    public static PartitionSpec spec(PartitionDefinitionContext written) {
        PartitionSeriesContext series = written.partitionSeries();
        if (series != null) {
            return new PartitionSpec.Batch(
                    only(series.from),
                    only(series.to),
                    step(series),
                    series.unit == null ? null : series.unit.getText());
        }
        String name = Names.of(written.identifier());
        PartitionValuesContext values = written.partitionValues();
        if (values instanceof LessThanContext range) {
            return new PartitionSpec.LessThan(
                    name,
                    range.partitionTuple() == null
                            ? List.of(value(range.partitionValue()))
                            : values(range.partitionTuple()));
        } else if (values instanceof FixedRangeContext range) {
            return new PartitionSpec.Fixed(name, values(range.lower), values(range.upper));
        } else if (values instanceof InTuplesContext list) {
            return new PartitionSpec.In(
                    name, list.partitionTuple().stream().map(PartitionReader::values).toList());
        } else if (values instanceof InValuesContext list) {
            return new PartitionSpec.In(
                    name, values(list.partitionTuple()).stream().map(List::of).toList());
        }
        return new PartitionSpec.In(name, List.of());
    }

    /** A partition's own properties, which may only be Doris's physical hints. */
    public static Map<String, String> properties(@Nullable PropertyListContext written) {
        if (written == null) {
            return Map.of();
        }
        Map<String, String> properties = TableReader.properties(written);
        for (String key : properties.keySet()) {
            if (!key.matches("replication_(num|allocation)|storage_.*|in_memory")) {
                throw Positions.error(
                        written,
                        "Unknown property '%s' for a partition. Check its spelling, or remove it."
                                .formatted(key));
            }
        }
        return properties;
    }

    /** A new table with the partitions that its CREATE TABLE lists, each with its buckets. */
    static TableMetadata initial(
            Warehouse warehouse, TableDefinition table, List<PartitionDefinitionContext> written) {
        Map<String, Integer> buckets = new HashMap<>();
        for (PartitionDefinitionContext partition : written) {
            var unused = properties(partition.propertyList());
            if (partition.distribution() != null) {
                Distribution own = TableReader.distribution(partition.distribution());
                if (partition.identifier() == null) {
                    throw Positions.error(
                            partition.distribution(),
                            "These partitions take the table's buckets. Give DISTRIBUTED BY after the list.");
                }
                if (!Names.fold(own.columns().toString())
                        .equals(Names.fold(table.distribution().columns().toString()))) {
                    throw Positions.error(
                            partition.distribution(),
                            "A partition may have its own number of buckets, but must be distributed by the table's columns.");
                }
                buckets.put(Names.of(partition.identifier()), own.buckets());
            }
        }
        TableMetadata initial =
                Partitions.initial(
                        warehouse, table, written.stream().map(PartitionReader::spec).toList());
        return initial.withPartitions(
                initial.partitions().stream()
                        .map(
                                it ->
                                        new TableMetadata.Partition(
                                                it.id(),
                                                it.name(),
                                                buckets.getOrDefault(it.name(), it.buckets()),
                                                it.bounds()))
                        .toList());
    }

    private static Partitioning truncated(FunctionCallContext call) {
        List<ExpressionContext> arguments = call.arguments;
        if (Names.of(call.functionName()).equalsIgnoreCase("date_trunc") && arguments.size() == 2) {
            // Doris takes the unit first or last.
            int unitAt = Literals.constant(arguments.get(0)).isPresent() ? 0 : 1;
            String unit = Names.of(arguments.get(unitAt));
            for (Partitioning.Unit known : Partitioning.Unit.values()) {
                if (known.name().equalsIgnoreCase(unit)) {
                    return Partitioning.autoRange(column(arguments.get(1 - unitAt)), known);
                }
            }
            throw Positions.error(
                    arguments.get(unitAt),
                    "Unsupported time unit '%s'. Use one of: %s."
                            .formatted(
                                    unit,
                                    Names.fold(Arrays.toString(Partitioning.Unit.values()))
                                            .replaceAll("[\\[\\]]", "")));
        }
        throw notAColumn(call);
    }

    private static String column(ExpressionContext key) {
        if (key.getStart() == key.getStop()
                && key instanceof PlainContext plain
                && plain.value() instanceof ColumnContext) {
            return Names.of(key);
        }
        throw notAColumn(key);
    }

    private static UserError notAColumn(ParserRuleContext key) {
        return Positions.error(
                key,
                "A table cannot be partitioned by %s. Name columns, or write AUTO PARTITION BY RANGE (date_trunc(column, 'unit'))."
                        .formatted(SqlText.of(key)));
    }

    private static int step(PartitionSeriesContext series) {
        return At.node(series, () -> DeclaredTypes.number(series.step));
    }

    private static String only(PartitionTupleContext tuple) {
        String text = value(tuple.partitionValue(0)).text();
        if (text == null || tuple.partitionValue().size() > 1) {
            throw Positions.error(tuple, "FROM and TO each take one date or whole number.");
        }
        return text;
    }

    private static List<Value> values(PartitionTupleContext tuple) {
        return tuple.partitionValue().stream().map(PartitionReader::value).toList();
    }

    private static Value value(PartitionValueContext value) {
        return switch (value.getStart().getType()) {
            case MullionLexer.NULL -> Value.NULL;
            case MullionLexer.MAXVALUE -> Value.MAXVALUE;
            case MullionLexer.STRING -> Value.of(Names.of(value));
            default -> Value.of(value.getText());
        };
    }
}
