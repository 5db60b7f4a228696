package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.subquery.Subquery;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlNode;

/** A subquery, with the record of the outer columns that it reads. */
record BoundSubquery(BoundQuery query, Subquery parameters) {
    static BoundSubquery of(QueryBuilder queries, QueryContext query, Scope outer) {
        Subquery parameters = queries.resolver().functions().newSubquery();
        return new BoundSubquery(queries.query(query, outer.around(parameters)), parameters);
    }

    SqlNode node() {
        return query.node();
    }

    /** Checks that its rows can be compared with, or used as, that many values. */
    BoundSubquery ofWidth(int width, ParserRuleContext at) {
        if (query.labels().size() != width) {
            throw Positions.error(
                    at,
                    "This subquery has "
                            + query.labels().size()
                            + " columns, but "
                            + width
                            + " can be used here.");
        }
        return this;
    }
}
