package dev.mullion.sql.parse;

import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * A name that a query can use. Each use gets a new node, because Calcite types nodes by identity.
 */
record Column(String name, Function<SqlParserPos, SqlNode> reference) {
    static Column of(String name, String table, String field) {
        return new Column(name, position -> new SqlIdentifier(List.of(table, field), position));
    }

    boolean isNamed(String other) {
        return name.equalsIgnoreCase(other);
    }

    SqlNode at(SqlParserPos position) {
        return reference.apply(position);
    }
}
