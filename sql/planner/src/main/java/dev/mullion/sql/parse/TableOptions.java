package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.TableArgumentContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlHint;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlTableRef;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The {@code 'key' = 'value'} pairs of a table function, or of the hint after a table's name. */
final class TableOptions {
    private static final Pattern OPTIONS_HINT =
            Pattern.compile(
                    "/\\*\\+\\s*(OPTIONS\\s*\\(.*)\\*/", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private TableOptions() {}

    /** Applies Flink's OPTIONS hint, if one follows the table's name. Other hints only advise. */
    static SqlNode withHint(SqlIdentifier table, QualifiedNameContext name) {
        Matcher hint = OPTIONS_HINT.matcher(SqlText.commentAfter(name.getStop()));
        if (!hint.matches()) {
            return table;
        }
        SqlParserPos position = table.getParserPosition();
        SqlNodeList options = new SqlNodeList(position);
        arguments(SqlText.parse(hint.group(1), MullionParser::tableHint).tableArgument())
                .forEach(
                        (key, value) -> {
                            options.add(SqlLiteral.createCharString(key, position));
                            options.add(SqlLiteral.createCharString(value, position));
                        });
        return new SqlTableRef(
                position,
                table,
                SqlNodeList.of(
                        new SqlHint(
                                position,
                                new SqlIdentifier("OPTIONS", position),
                                options,
                                SqlHint.HintOptionFormat.KV_LIST)));
    }

    static Map<String, String> arguments(List<TableArgumentContext> arguments) {
        Map<String, String> values = new LinkedHashMap<>();
        for (TableArgumentContext argument : arguments) {
            if (values.put(Names.of(argument.key), Names.text(argument.argument)) != null) {
                throw Positions.error(argument, "'" + Names.of(argument.key) + "' is given twice.");
            }
        }
        return values;
    }
}
