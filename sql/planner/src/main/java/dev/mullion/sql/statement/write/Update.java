package dev.mullion.sql.statement.write;

import dev.mullion.sql.grammar.MullionParser.ColumnChangeContext;
import dev.mullion.sql.grammar.MullionParser.DefaultValueContext;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.PlainContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.UpdateContext;
import dev.mullion.sql.job.JobPlan;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SplicedQuery;
import dev.mullion.sql.planner.DialectQuery;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Loads;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.load.Load;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** UPDATE of a UNIQUE table, which loads the picked rows again with their new values. */
public final class Update extends RowChange {
    private final UpdateContext statement;

    public Update(UpdateContext statement, PlanningContext context) {
        super(ChosenRows.of(statement, context.catalogs()), context);
        this.statement = statement;
    }

    @Override
    DialectQuery query(ChangedRows rows) {
        TableDefinition table = rows.definition();
        Map<String, ExpressionContext> changes = changes(table);
        SplicedQuery query = select("", kept(table, changes));
        int count = 0;
        for (ExpressionContext value : computed(changes).values()) {
            query.sql(",").copy(value).sql("AS `#new" + count++ + "`");
        }
        chosen.source(query, rows);
        if (chosen.joined()) {
            // As in MySQL, a row with several partners is changed once, by any one of them.
            String key = table.key().stream().map(chosen::column).collect(Collectors.joining(", "));
            query.sql("QUALIFY row_number() OVER (PARTITION BY " + key + ") = 1");
        }
        return plan(chosen.limit(query), rows);
    }

    @Override
    long apply(ChangedRows rows) {
        DialectQuery query = query(rows);
        Map<String, ExpressionContext> changes = changes(rows.definition());
        rows.definition()
                .sequenceColumn()
                .map(name -> rows.definition().storedColumn(name).name())
                .ifPresent(name -> checkSequence(rows, name, changes.get(name)));
        List<String> columns = new ArrayList<>(kept(rows.definition(), changes));
        columns.addAll(computed(changes).keySet());
        try (Load load =
                Load.changing(
                        target.warehouse(), target.name(), rows.snapshot(), strictly(columns))) {
            return Loads.fill(load, query, context).rows();
        }
    }

    /** The new value of each column that is set, by the table's spelling of its name. */
    private Map<String, ExpressionContext> changes(TableDefinition table) {
        if (table.model() != TableModel.UNIQUE) {
            throw target.error(
                    "Only unique table could be updated, and '%s' is %s KEY. Use DELETE and INSERT, or INSERT OVERWRITE."
                            .formatted(target.name(), table.model()));
        }
        Map<String, ExpressionContext> changes = new LinkedHashMap<>();
        for (ColumnChangeContext change : statement.columnChange()) {
            String name = column(change.qualifiedName(), table);
            if (table.inKey(name)) {
                throw Positions.error(
                        change,
                        "Only value columns of unique table could be updated, and '%s' is a key. Use INSERT and DELETE."
                                .formatted(name));
            }
            if (changes.put(name, change.expression()) != null) {
                throw Positions.error(change, "Column '" + name + "' is set twice.");
            }
        }
        return changes;
    }

    private String column(QualifiedNameContext written, TableDefinition table) {
        List<String> parts = Names.parts(written);
        if (!chosen.isMeantBy(parts.subList(0, parts.size() - 1))) {
            throw Positions.error(
                    written,
                    "This UPDATE can set only columns of '%s', the table that it names first."
                            .formatted(target.name().name()));
        }
        return At.node(written, () -> table.storedColumn(parts.get(parts.size() - 1)).name());
    }

    /** A row with a lower sequence value would lose to the one that it is meant to replace. */
    private void checkSequence(ChangedRows rows, String name, @Nullable ExpressionContext value) {
        if (value == null) {
            return;
        }
        if (isDefault(value)) {
            throw Positions.error(
                    value, "Give the sequence column '" + name + "' a value, not DEFAULT.");
        }
        String old = chosen.column(name);
        SplicedQuery query =
                chosen.begin()
                        .sql("SELECT CAST(`#old` AS CHAR) FROM (SELECT " + old + " AS `#old`,")
                        .copy(value)
                        .sql("AS `#new`");
        chosen.limit(chosen.source(query, rows))
                .sql(
                        ") `#chosen` WHERE `#old` IS NOT NULL AND (`#new` >= `#old`) IS NOT TRUE LIMIT 1");
        List<@Nullable Object[]> lowered = JobPlan.collect(context.planner(), plan(query, rows), 1);
        if (!lowered.isEmpty()) {
            throw Positions.error(
                    value,
                    "The sequence column '%s' cannot be lowered from %s: the old row would win. Nothing was changed."
                            .formatted(name, lowered.get(0)[0]));
        }
    }

    private static List<String> kept(
            TableDefinition table, Map<String, ExpressionContext> changes) {
        return table.storedColumns().stream()
                .map(ColumnDefinition::name)
                .filter(
                        name ->
                                !changes.containsKey(name)
                                        && !name.equals(TableDefinition.DELETE_SIGN))
                .toList();
    }

    /** A column that is set to DEFAULT is left out of the load. */
    private static Map<String, ExpressionContext> computed(Map<String, ExpressionContext> changes) {
        Map<String, ExpressionContext> computed = new LinkedHashMap<>(changes);
        computed.values().removeIf(Update::isDefault);
        return computed;
    }

    private static boolean isDefault(ExpressionContext value) {
        return value instanceof PlainContext plain && plain.value() instanceof DefaultValueContext;
    }
}
