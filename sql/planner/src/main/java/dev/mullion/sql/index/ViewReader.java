package dev.mullion.sql.index;

import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.GroupingElementContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.SelectContext;
import dev.mullion.sql.grammar.MullionParser.SortItemContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Parameters;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;

/** Reads the query of CREATE MATERIALIZED VIEW as an index of its table. */
public final class ViewReader {
    /**
     * @param table the name in the query's FROM
     */
    public record View(QualifiedNameContext table, IndexDefinition index) {}

    private final QueryContext query;
    private final SelectContext select;

    private final ViewColumns columns;

    private ViewReader(QueryContext query, SelectContext select, ViewColumns columns) {
        this.query = query;
        this.select = select;
        this.columns = columns;
    }

    public static View read(
            String name, QueryContext query, String createText, PlanningContext context) {
        Parameters.refuseIn(query.getStart(), "A view");
        SelectContext select = ViewShape.check(query);
        QualifiedNameContext source = ViewShape.table(select);
        RelNode plan = context.query(query).getCalciteTree();
        TableDefinition table = storedTable(plan, source);
        ZoneId zone = context.config().getLocalTimeZone();
        ViewReader reader =
                new ViewReader(
                        query, select, new ViewColumns(table, PlanningContext.detached(zone)));
        select.selectItem().forEach(reader.columns::add);
        String where = select.where == null ? null : reader.columns.condition(select.where);
        boolean groups = reader.groups();
        reader.checkGroups();
        return new View(
                source,
                IndexDefinition.view(
                        table,
                        name,
                        reader.columns.all(),
                        reader.keyLength(),
                        groups,
                        where,
                        reader.columns.inputs(),
                        createText,
                        zone));
    }

    private static TableDefinition storedTable(RelNode plan, QualifiedNameContext source) {
        RelNode leaf = plan;
        while (leaf.getInputs().size() == 1) {
            leaf = leaf.getInput(0);
        }
        List<String> parts = Names.parts(source);
        return (leaf instanceof TableScan scan ? StoredScan.of(scan) : Optional.<StoredScan>empty())
                .filter(scan -> scan.rows().name().equalsIgnoreCase(parts.get(parts.size() - 1)))
                .orElseThrow(
                        () ->
                                Positions.error(
                                        source,
                                        "A materialized view must select from a stored table. Use CREATE VIEW for other queries."))
                .metadata()
                .definition();
    }

    private boolean groups() {
        return select.groupBy() != null
                || columns.aggregates()
                || (select.quantifier() != null && select.quantifier().DISTINCT() != null);
    }

    /** The index groups by its plain columns, so they must be just what the query groups by. */
    private void checkGroups() {
        if (columns.plain().isEmpty()) {
            throw Positions.error(
                    select,
                    "A materialized view must contain at least one key column. Select a column and GROUP BY it.");
        }
        if (select.groupBy() == null) {
            return;
        }
        for (GroupingElementContext element : select.groupBy().groupingElement()) {
            for (ExpressionContext key : ViewShape.keys(element)) {
                if (columns.position(key, false) < 0) {
                    throw Positions.error(
                            key,
                            "The GROUP BY expression "
                                    + SqlText.of(key)
                                    + " is not in the select list. A materialized view must select it.");
                }
            }
        }
    }

    private int keyLength() {
        if (query.orderBy() == null) {
            return TableDefinition.shortKey(
                            columns.plain().stream()
                                    .map(
                                            column ->
                                                    ColumnDefinition.of(
                                                            column.name(), column.type()))
                                    .toList())
                    .size();
        }
        List<SortItemContext> order = query.orderBy().sortItem();
        for (int place = 0; place < order.size(); place++) {
            SortItemContext item = order.get(place);
            if (columns.position(item.expression(), true) != place
                    || item.DESC() != null
                    || item.LAST() != null
                    || columns.plain().get(place).type().holdsSets()) {
                throw Positions.error(
                        item,
                        "The ORDER BY of a materialized view must list its first columns, ascending and in the same order. Reorder the select list.");
            }
        }
        return order.size();
    }
}
