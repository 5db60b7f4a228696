package dev.mullion.sql.index;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.GroupingElementContext;
import dev.mullion.sql.grammar.MullionParser.NamedRelationContext;
import dev.mullion.sql.grammar.MullionParser.OverContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.RelationContext;
import dev.mullion.sql.grammar.MullionParser.SelectContext;
import dev.mullion.sql.grammar.MullionParser.SelectTermContext;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.Subtrees;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** The clauses that the query of a materialized view may have. */
final class ViewShape {
    private ViewShape() {}

    static SelectContext check(QueryContext query) {
        refuse(query.withClause(), "WITH");
        refuse(query.limitClause(), "LIMIT");
        if (!(query.queryTerm() instanceof SelectTermContext term)) {
            throw refusal(query, "anything but one SELECT");
        }
        SelectContext select = term.select();
        refuse(select.having, "HAVING");
        refuse(select.qualify, "QUALIFY");
        if (select.groupBy() != null && select.groupBy().ROLLUP() != null) {
            throw refusal(select.groupBy(), "WITH ROLLUP");
        }
        table(select);
        for (ParseTree node : Subtrees.of(select)) {
            if (node instanceof QueryContext subquery) {
                throw refusal(subquery, "a subquery");
            }
            if (node instanceof OverContext over) {
                throw refusal(over, "a window");
            }
        }
        return select;
    }

    static QualifiedNameContext table(SelectContext select) {
        List<RelationContext> from = select.relation();
        if (from.size() != 1
                || from.get(0).getChildCount() != 1
                || !(from.get(0).relationPrimary() instanceof NamedRelationContext named)) {
            throw refusal(
                    from.isEmpty() ? select : from.get(from.size() - 1),
                    "a JOIN, a LATERAL VIEW or any source but one table");
        }
        refuse(named.index, "INDEX");
        refuse(named.partitionNames(), "PARTITION");
        refuse(
                named.tableAlias() == null ? null : named.tableAlias().identifierList(),
                "a list of column aliases");
        return named.qualifiedName();
    }

    static List<ExpressionContext> keys(GroupingElementContext element) {
        if (element.kind != null) {
            throw refusal(element, "grouping sets");
        }
        return element.groupingSet(0).expression();
    }

    private static void refuse(@Nullable ParserRuleContext clause, String what) {
        if (clause != null) {
            throw refusal(clause, what);
        }
    }

    private static UserError refusal(ParserRuleContext place, String what) {
        return Positions.error(
                place,
                "In a materialized view "
                        + what
                        + " is not supported. It selects from one table, with WHERE, GROUP BY and ORDER BY at most; leave the rest to the query.");
    }
}
