package dev.mullion.sql.routine;

import static dev.mullion.store.definition.TableDefinition.DELETE_SIGN;
import static dev.mullion.store.definition.TableDefinition.SEQUENCE;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.kafka.Mapping;
import dev.mullion.connector.message.MessageFormat;
import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.grammar.MullionParser.DeleteOnContext;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.LoadColumnsContext;
import dev.mullion.sql.grammar.MullionParser.LoadOrderContext;
import dev.mullion.sql.grammar.MullionParser.LoadWhereContext;
import dev.mullion.sql.grammar.MullionParser.MappedColumnContext;
import dev.mullion.sql.grammar.MullionParser.PrecedingFilterContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.routine.RoutineJob;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a job's clauses into a {@link Mapping}. PRECEDING FILTER and the expressions of COLUMNS see
 * the fields as text. WHERE and DELETE ON see the table's columns in their own types.
 */
final class MappingCompiler {
    private final RoutineJob.Definition job;
    private final Clauses clauses;
    private final TableDefinition table;
    private final boolean lenient;
    private final List<MappedColumnContext> listed;
    private final List<String> fields;
    private final List<String> earlierFields;
    private final Values values;
    private final Map<ColumnDefinition, Integer> targets = new LinkedHashMap<>();

    MappingCompiler(
            RoutineJob.Definition job,
            Clauses clauses,
            MessageFormat format,
            TableDefinition table) {
        this.job = job;
        this.clauses = clauses;
        this.table = table;
        JobProperties properties = new JobProperties(job.properties());
        lenient = !properties.strict();
        listed =
                clauses.find(LoadColumnsContext.class)
                        .map(LoadColumnsContext::mappedColumn)
                        .orElse(List.of());
        List<String> bare = names(false);
        earlierFields =
                bare.isEmpty()
                        ? job.columns().stream().map(RoutineJob.KnownColumn::name).toList()
                        : bare;
        int paths = format instanceof MessageFormat.Json json ? json.paths().size() : 0;
        fields = bare.isEmpty() && paths == 0 ? table.columnNames() : earlierFields;
        if (paths > 0 && paths != fields.size()) {
            throw new UserError(
                    "jsonpaths has %d paths for the %d fields (%s). Name one field in COLUMNS for each path."
                            .formatted(paths, fields.size(), String.join(", ", fields)));
        }
        if (format instanceof MessageFormat.Csv
                && !isWithin(earlierFields, fields)
                && !isWithin(fields, earlierFields)) {
            throw new UserError(
                    "The table's columns were (%s) and are now (%s), so a CSV row's width does not tell which it holds. Name the fields with ALTER ROUTINE LOAD ... COLUMNS, then RESUME."
                            .formatted(
                                    String.join(", ", earlierFields), String.join(", ", fields)));
        }
        values = new Values(fields, properties.zone());
    }

    /** Whether {@code all} has these names, in their order. */
    private static boolean isWithin(List<String> names, List<String> all) {
        List<String> wanted = names.stream().map(Names::fold).toList();
        return all.stream().map(Names::fold).filter(wanted::contains).toList().equals(wanted);
    }

    Mapping compile() {
        checkMergeType();
        clauses.find(PrecedingFilterContext.class)
                .ifPresent(filter -> values.test(filter.expression(), "PRECEDING FILTER", true));
        Set<String> derived = new HashSet<>(names(true).stream().map(Names::fold).toList());
        for (MappedColumnContext column : listed) {
            if (column.expression() != null) {
                String name = Names.of(column.identifier());
                values.name(name, values.compute(column.expression(), "column '" + name + "'"));
            }
        }
        for (ColumnDefinition column : table.storedColumns()) {
            if (values.has(column.name())) {
                values.name(column.name(), load(column.name(), values.named(column.name())));
            }
        }
        clauses.find(LoadWhereContext.class)
                .ifPresent(where -> values.test(where.expression(), "WHERE", true));
        deleteCondition()
                .ifPresent(
                        condition -> load(DELETE_SIGN, values.test(condition, "DELETE ON", false)));
        clauses.find(LoadOrderContext.class).ifPresent(this::order);
        if (targets.isEmpty()) {
            throw new UserError(
                    "COLUMNS names none of the table's columns: %s."
                            .formatted(String.join(", ", table.columnNames())));
        }
        return new Mapping(
                fields.stream().map(field -> field(field, derived)).toList(),
                earlierFields,
                values.steps(),
                List.copyOf(targets.keySet()),
                targets.values().stream().mapToInt(value -> value).toArray());
    }

    /** The names that go nowhere, which is also what a misspelt column does. */
    List<String> unusedNames() {
        List<String> unused = new ArrayList<>();
        for (MappedColumnContext column : listed) {
            String name = Names.of(column.identifier());
            if (stored(name).isEmpty() && !values.isUsed(values.named(name))) {
                unused.add(name);
            }
        }
        return unused;
    }

    /** A field that goes straight into a column has that column's default. */
    private ColumnDefinition field(String name, Set<String> derived) {
        return stored(name)
                .filter(column -> !derived.contains(Names.fold(name)))
                .map(column -> column.withName(name))
                .orElse(ColumnDefinition.of(name, SqlType.STRING));
    }

    private int load(String name, int value) {
        ColumnDefinition column = table.storedColumn(name);
        SqlType from = values.type(value);
        if ((column.type().holdsSets() || from.holdsSets()) && !from.equals(column.type())) {
            throw new UserError(
                    "Column '%s' is of type %s, and would get a value of type %s. Derive it, as in COLUMNS (..., %1$s = %s)."
                            .formatted(column.name(), column.type(), from, example(column.type())));
        }
        // NOT NULL is checked as the row is written, after WHERE.
        ColumnDefinition nullable =
                new ColumnDefinition(
                        column.name(),
                        column.type(),
                        true,
                        null,
                        "",
                        table.collationOf(column),
                        column.unsigned());
        int converted = values.convert(value, nullable, lenient && value < fields.size());
        if (targets.putIfAbsent(column, converted) != null) {
            throw new UserError("Column '%s' gets two values. Give it one.".formatted(name));
        }
        return converted;
    }

    private static String example(SqlType type) {
        if (!type.holdsSets()) {
            return "bitmap_count(x)";
        }
        return type.equals(SqlType.BITMAP) ? "to_bitmap(x)" : "hll_hash(x)";
    }

    private void checkMergeType() {
        if (!job.mergeType().equals("APPEND") && table.model() != TableModel.UNIQUE) {
            throw new UserError(
                    "WITH %s needs a UNIQUE KEY table, and this one is %s KEY."
                            .formatted(job.mergeType(), table.model()));
        }
        if (job.mergeType().equals("MERGE") != clauses.find(DeleteOnContext.class).isPresent()) {
            throw new UserError("WITH MERGE and DELETE ON go together. Give both or neither.");
        }
    }

    private Optional<ExpressionContext> deleteCondition() {
        return job.mergeType().equals("DELETE")
                ? Optional.of(SqlText.parse("TRUE", MullionParser::expression))
                : clauses.find(DeleteOnContext.class).map(DeleteOnContext::expression);
    }

    private void order(LoadOrderContext order) {
        String name = Names.of(order.identifier());
        String sequence =
                table.sequenceColumn()
                        .orElseThrow(
                                () ->
                                        Positions.error(
                                                order,
                                                "ORDER BY needs a UNIQUE KEY table with function_column.sequence_type or sequence_col."));
        if (!values.has(name)) {
            throw Positions.error(
                    order, "Unknown column '%s'. Name it in COLUMNS.".formatted(name));
        }
        if (sequence.equals(SEQUENCE)) {
            load(SEQUENCE, values.named(name));
        } else if (!sequence.equalsIgnoreCase(name)) {
            throw Positions.error(
                    order,
                    "The table orders its rows by '%s'. Name that column.".formatted(sequence));
        }
    }

    private List<String> names(boolean derived) {
        Set<String> seen = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (MappedColumnContext column : listed) {
            String name = Names.of(column.identifier());
            if ((column.expression() != null) == derived) {
                if (!seen.add(Names.fold(name))) {
                    throw Positions.error(column, "Column '%s' is listed twice.".formatted(name));
                }
                names.add(name);
            }
        }
        return names;
    }

    private Optional<ColumnDefinition> stored(String name) {
        return table.storedColumns().stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }
}
