package dev.mullion.sql.statement;

import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.PlainContext;
import dev.mullion.sql.grammar.MullionParser.StringLiteralContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.SqlText;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The values of plain literals. */
final class Literals {
    record Constant(@Nullable Object value) {}

    private Literals() {}

    static Optional<Constant> constant(ExpressionContext expression) {
        String text = SqlText.of(expression);
        if (expression instanceof PlainContext plain
                && plain.value() instanceof StringLiteralContext) {
            return Optional.of(new Constant(Names.of(expression)));
        }
        if (text.equalsIgnoreCase("null")) {
            return Optional.of(new Constant(null));
        }
        return text.matches("-?\\d+(\\.\\d+)?")
                ? Optional.of(new Constant(new BigDecimal(text)))
                : Optional.empty();
    }
}
