package dev.mullion.sql.index;

import dev.mullion.sql.grammar.MullionParser.CallContext;
import dev.mullion.sql.grammar.MullionParser.ColumnContext;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.FunctionCallContext;
import dev.mullion.sql.grammar.MullionParser.ParenthesizedContext;
import dev.mullion.sql.grammar.MullionParser.PlainContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.parse.Names;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Looks at the expressions of a view as they are written. */
final class ViewText {
    private ViewText() {}

    /** The expression with no comments or table names, so that it outlasts a renamed table. */
    static String of(ParseTree node) {
        if (node instanceof ColumnContext column) {
            return Names.quote(last(column.qualifiedName()));
        }
        if (node instanceof TerminalNode) {
            return node.getText();
        }
        return IntStream.range(0, node.getChildCount())
                .mapToObj(child -> of(node.getChild(child)))
                .collect(Collectors.joining(" "));
    }

    /** The name of the column that the expression is, if it is one. */
    static @Nullable String column(ExpressionContext expression) {
        return inner(expression) instanceof ColumnContext column
                ? last(column.qualifiedName())
                : null;
    }

    static @Nullable FunctionCallContext call(ExpressionContext expression) {
        return inner(expression) instanceof CallContext call ? call.functionCall() : null;
    }

    static String name(FunctionCallContext call) {
        return Names.fold(Names.of(call.functionName()));
    }

    private static ParseTree inner(ExpressionContext expression) {
        if (!(expression instanceof PlainContext plain)) {
            return expression;
        }
        return plain.value() instanceof ParenthesizedContext group && group.expression().size() == 1
                ? inner(group.expression(0))
                : plain.value();
    }

    private static String last(QualifiedNameContext name) {
        List<String> parts = Names.parts(name);
        return parts.get(parts.size() - 1);
    }
}
