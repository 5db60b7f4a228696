package dev.mullion.sql.statement.write;

import dev.mullion.connector.SnapshotPins;
import dev.mullion.sql.grammar.MullionParser.ColumnValueContext;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.IdentifierContext;
import dev.mullion.sql.grammar.MullionParser.InsertContext;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.ValuesRowContext;
import dev.mullion.sql.grammar.MullionParser.ValuesTermContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.parse.Suggestions;
import dev.mullion.sql.parse.ValuesRows;
import dev.mullion.sql.planner.DialectQuery;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Loads;
import dev.mullion.sql.statement.PartitionChoice;
import dev.mullion.sql.statement.Target;
import dev.mullion.sql.statement.Variables;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.load.LoadResult;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableSnapshot;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.commons.lang3.mutable.MutableInt;
import org.apache.flink.calcite.shaded.com.google.common.collect.Iterables;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.jspecify.annotations.Nullable;

/** INSERT and INSERT OVERWRITE. Rows that the statement spells out are stored with no job. */
public final class Insert {
    private final InsertContext statement;
    private final PlanningContext context;
    private final Target target;

    public Insert(InsertContext statement, PlanningContext context) {
        this.statement = statement;
        this.context = context;
        this.target = Target.of(statement.qualifiedName(), context.catalogs());
        if (target.isView()) {
            throw target.error("'" + target.name() + "' is a view. Insert into its table.");
        }
        refuse(
                statement.IGNORE() != null,
                "INSERT IGNORE is not supported. To skip rows that do not fit, SET enable_insert_strict = false.");
        refuse(
                statement.DUPLICATE() != null,
                "ON DUPLICATE KEY UPDATE is not supported: a UNIQUE KEY table replaces the row by itself, and an AGGREGATE KEY table merges it.");
    }

    public Operation operation() {
        return operation(!isStreaming());
    }

    /** The statement as a part of a job that Flink plans. */
    ModifyOperation write() {
        return (ModifyOperation) operation(false);
    }

    /**
     * @param alone whether it runs as a command of its own
     */
    private Operation operation(boolean alone) {
        Optional<Table> table = target.stored();
        if (table.isEmpty()) {
            refuse(
                    statement.REPLACE() != null,
                    "REPLACE needs a stored UNIQUE KEY table. Use INSERT.");
            refuse(statement.label != null, "WITH LABEL needs a stored table. Remove it.");
            return statement.PARTITION() != null || statement.partitionChoice() != null
                    ? context.flinkParser().parse(SqlText.of(statement)).get(0)
                    : ConnectorInsert.of(
                            target,
                            columns(target.resolved().getResolvedSchema().getColumnNames()),
                            query(),
                            overwrite());
        }
        TableDefinition definition = table.get().snapshot().definition();
        List<String> columns =
                columns(definition.storedColumns().stream().map(ColumnDefinition::name).toList());
        checkModel(definition, columns);
        int width = columns.isEmpty() ? definition.columns().size() : columns.size();

        LoadOptions options =
                inPartitions(Loads.options(context.config(), columns, overwrite()))
                        .withLabel(statement.label == null ? null : Names.of(statement.label));
        Supplier<Load> begin = () -> Load.into(target.warehouse(), target.name(), options);
        if (alone && (statement.query() == null || valuesTerm() != null)) {
            return command(
                    begin,
                    load -> load.insert(new InsertValues(context).cells(rows(width), width)));
        }
        try (SnapshotPins pins = SnapshotPins.open()) {
            QueryOperation query = query();
            checkWidth(
                    query.getResolvedSchema().getColumnCount(),
                    width,
                    "The query",
                    Objects.<ParserRuleContext>requireNonNullElse(statement.query(), statement));
            if (isStreaming()) {
                refuse(
                        overwrite(),
                        "A stream cannot overwrite a table. Run this INSERT by itself.");
                refuse(
                        statement.label != null,
                        "A stream commits many times, so it takes no label. Its checkpoints keep it from loading a row twice.");
                begin = () -> Load.into(target.warehouse(), target.name(), options.streaming());
            }
            Optional<TableSnapshot> read = pins.pinned(table.get());
            if (overwrite() && read.isPresent()) {
                begin =
                        () ->
                                Load.rewriting(
                                        target.warehouse(), target.name(), read.get(), options);
            }
            return alone
                    ? command(begin, load -> Loads.fill(load, query, context))
                    : Loads.write(target.name(), definition, begin, query, context);
        }
    }

    private void checkModel(TableDefinition table, List<String> columns) {
        boolean unique = table.model() == TableModel.UNIQUE;
        refuse(
                statement.REPLACE() != null && !unique,
                "REPLACE needs a UNIQUE KEY table, and this one is %s KEY. Use INSERT."
                        .formatted(table.model()));
        refuse(
                unique
                        && context.config().get(Variables.PARTIAL_UPDATE)
                        && !columns.isEmpty()
                        && !columns.containsAll(table.columnNames()),
                "enable_unique_key_partial_update is not supported: this INSERT would reset the columns that it leaves out."
                        + " Use UPDATE ... FROM, or REPLACE_IF_NOT_NULL columns in an AGGREGATE KEY table.");
    }

    private LoadOptions inPartitions(LoadOptions options) {
        refuse(
                statement.bracketed() != null,
                "Name the partitions, as in PARTITION (p1, p2). Each row goes where its values belong.");
        if (statement.PARTITION() == null) {
            return options.inPartitions(PartitionChoice.names(statement.partitionChoice()));
        }
        return overwrite() ? options.overwritingLoaded() : options;
    }

    private static Command command(Supplier<Load> begin, Function<Load, LoadResult> fill) {
        return () -> {
            try (Load load = begin.get()) {
                return Loads.answer(fill.apply(load), List.of());
            }
        };
    }

    public DialectQuery query() {
        return statement.query() != null
                ? context.query(statement.query())
                : context.values(
                        statement.SET() != null
                                ? List.of(assigned())
                                : ValuesRows.all(statement).stream()
                                        .map(ValuesRowContext::expression)
                                        .toList());
    }

    public String tableName() {
        return target.name().name();
    }

    private boolean isStreaming() {
        return !context.planner().getFlinkContext().isBatchMode();
    }

    private boolean overwrite() {
        return statement.OVERWRITE() != null;
    }

    /** The listed columns in the table's spelling; none if there is no list. */
    private List<String> columns(List<String> all) {
        List<IdentifierContext> listed =
                statement.identifierList() != null
                        ? statement.identifierList().identifier()
                        : statement.columnValue().stream()
                                .map(ColumnValueContext::identifier)
                                .toList();
        Set<String> columns = new LinkedHashSet<>();
        for (IdentifierContext written : listed) {
            String name = Names.of(written);
            String column =
                    all.stream()
                            .filter(name::equalsIgnoreCase)
                            .findFirst()
                            .orElseThrow(
                                    () ->
                                            Positions.error(
                                                    written,
                                                    "Unknown column '%s' in '%s'.%s"
                                                            .formatted(
                                                                    name,
                                                                    tableName(),
                                                                    Suggestions.didYouMean(
                                                                            name, all))));
            if (!columns.add(column)) {
                throw Positions.error(written, "Column '" + name + "' is listed twice.");
            }
        }
        return List.copyOf(columns);
    }

    /** The statement's query, if that is nothing but VALUES. */
    private @Nullable ValuesTermContext valuesTerm() {
        QueryContext query = statement.query();
        return query != null
                        && query.getChildCount() == 1
                        && query.queryTerm() instanceof ValuesTermContext values
                ? values
                : null;
    }

    private List<ExpressionContext> assigned() {
        return statement.columnValue().stream().map(ColumnValueContext::expression).toList();
    }

    /** The rows of VALUES or SET, to be read once. Each must have so many values. */
    private Iterable<List<ExpressionContext>> rows(int width) {
        if (statement.SET() != null) {
            return List.of(assigned());
        }
        MutableInt number = new MutableInt();
        return Iterables.transform(
                ValuesRows.of(
                        Objects.<ParserRuleContext>requireNonNullElse(valuesTerm(), statement)),
                row -> {
                    List<ExpressionContext> cells = row.expression();
                    number.increment();
                    boolean allDefaults = cells.isEmpty() && statement.identifierList() == null;
                    if (!allDefaults) {
                        checkWidth(cells.size(), width, "Row " + number, row);
                    }
                    return cells;
                });
    }

    static void checkWidth(int values, int columns, String what, ParserRuleContext place) {
        if (values != columns) {
            throw Positions.error(
                    place,
                    "Column count doesn't match value count. %s has %d, for %d columns."
                            .formatted(what, values, columns));
        }
    }

    private void refuse(boolean present, String message) {
        if (present) {
            throw Positions.error(statement, message);
        }
    }
}
