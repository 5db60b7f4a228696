package dev.mullion.sql.statement.definition;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.AutoIncrementContext;
import dev.mullion.sql.grammar.MullionParser.CollatedContext;
import dev.mullion.sql.grammar.MullionParser.ColumnAttributeContext;
import dev.mullion.sql.grammar.MullionParser.ColumnCharsetContext;
import dev.mullion.sql.grammar.MullionParser.ColumnCollationContext;
import dev.mullion.sql.grammar.MullionParser.ColumnCommentContext;
import dev.mullion.sql.grammar.MullionParser.ColumnConstraintContext;
import dev.mullion.sql.grammar.MullionParser.ColumnDefaultContext;
import dev.mullion.sql.grammar.MullionParser.ComputedContext;
import dev.mullion.sql.grammar.MullionParser.CurrentTimeContext;
import dev.mullion.sql.grammar.MullionParser.DeclaredColumnContext;
import dev.mullion.sql.grammar.MullionParser.NullabilityContext;
import dev.mullion.sql.grammar.MullionParser.OnUpdateContext;
import dev.mullion.sql.grammar.MullionParser.ParenthesizedContext;
import dev.mullion.sql.grammar.MullionParser.PlainContext;
import dev.mullion.sql.grammar.MullionParser.StringLiteralContext;
import dev.mullion.sql.grammar.MullionParser.TypedLiteralContext;
import dev.mullion.sql.grammar.MullionParser.ValueContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.DefaultValue;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads one column of CREATE TABLE or ADD COLUMN. */
public final class ColumnReader {
    private static final Set<String> UNSUPPORTED_AGGREGATIONS = Set.of("quantile_union", "generic");

    private final String name;
    private final Constraints constraints;
    private final List<String> warnings;
    private boolean nullable = true;
    private boolean defaultsToNull;
    private @Nullable DefaultValue defaultValue;
    private String comment = "";
    private @Nullable String collation;
    private @Nullable AggregateWord aggregation;

    private ColumnReader(String name, Constraints constraints, List<String> warnings) {
        this.name = name;
        this.constraints = constraints;
        this.warnings = warnings;
    }

    /** Leaves the word KEY to the caller: see {@link #keyWord}. */
    public static ColumnDefinition read(
            DeclaredColumnContext written, Constraints constraints, List<String> warnings) {
        ColumnReader column =
                new ColumnReader(Names.of(written.identifier()), constraints, warnings);
        DeclaredTypes.Resolved declared = DeclaredTypes.resolve(written.columnType(), column::warn);
        written.columnAttribute().forEach(column::apply);
        if (column.defaultsToNull && !column.nullable) {
            throw Positions.error(
                    written,
                    "Column '%s' is NOT NULL, so it cannot have DEFAULT NULL."
                            .formatted(column.name));
        }
        return new ColumnDefinition(
                column.name,
                declared.type(),
                column.nullable,
                column.defaultValue,
                column.comment,
                column.collation,
                declared.unsigned(),
                column.aggregation);
    }

    /** Doris's mark of a key column, which in MySQL means PRIMARY KEY. */
    public static Optional<Token> keyWord(DeclaredColumnContext written) {
        return written.columnAttribute().stream()
                .map(ColumnAttributeContext::getStart)
                .filter(word -> word.getType() == MullionLexer.KEY)
                .findFirst();
    }

    private void apply(ColumnAttributeContext attribute) {
        if (attribute instanceof NullabilityContext nullability) {
            nullable = nullability.NOT() == null;
        } else if (attribute instanceof ColumnDefaultContext value) {
            defaultValue = defaultValue(value);
            defaultsToNull = defaultValue == null;
        } else if (attribute instanceof ColumnCommentContext text) {
            comment = TableReader.text(text.comment());
        } else if (attribute instanceof ColumnCharsetContext charset) {
            Collations.check(charset.charsetOption());
        } else if (attribute instanceof ColumnCollationContext collate) {
            collation = Collations.name(collate.collateOption().alias());
        } else if (attribute instanceof OnUpdateContext) {
            warn("ON UPDATE has no effect. Set the column in each UPDATE.");
        } else if (attribute instanceof ColumnConstraintContext) {
            if (attribute.getStart().getType() != MullionLexer.KEY) {
                constraints.admit(attribute.getStart(), warnings);
            }
        } else if (attribute instanceof AutoIncrementContext) {
            constraints.admit(attribute.getStart(), warnings);
            // A row without a value must fail, and not hold NULL where it expects a number.
            nullable = false;
        } else if (attribute instanceof ComputedContext) {
            throw Positions.error(
                    attribute,
                    "Generated columns are not supported. Compute the value in a view, or in the INSERT.");
        } else {
            aggregate(attribute);
        }
    }

    private void aggregate(ColumnAttributeContext attribute) {
        String written = attribute.getText();
        Optional<AggregateWord> word =
                Stream.of(AggregateWord.values())
                        .filter(
                                known ->
                                        !known.onlyInViews()
                                                && known.name().equalsIgnoreCase(written))
                        .findFirst();
        if (word.isEmpty()) {
            throw Positions.error(
                    attribute,
                    UNSUPPORTED_AGGREGATIONS.contains(Names.fold(written))
                            ? "The aggregate type " + written + " is not supported. Use another."
                            : "Syntax error near '%s' in column '%s'. Is a comma missing?"
                                    .formatted(written, name));
        }
        if (aggregation != null) {
            throw Positions.error(
                    attribute, "Column '" + name + "' has two aggregate types. Keep one.");
        }
        aggregation = word.get();
    }

    private @Nullable DefaultValue defaultValue(ColumnDefaultContext written) {
        // The grammar takes the column's COLLATE for a part of the value before it.
        if (written.value() instanceof CollatedContext clause) {
            collation = Collations.name(clause.alias());
            return literal(clause.value());
        }

        return written.currentTime() != null
                ? currentTime(written.currentTime())
                : literal(written.value());
    }

    private static DefaultValue currentTime(CurrentTimeContext time) {
        if (time.currentTime() != null) {
            return currentTime(time.currentTime());
        }
        return switch (Names.fold(time.getStart().getText())) {
            case "current_date", "curdate" -> DefaultValue.CURRENT_DATE;
            case "current_timestamp", "localtime", "localtimestamp", "now" ->
                    DefaultValue.CURRENT_TIMESTAMP;
            case "bitmap_empty" -> DefaultValue.BITMAP_EMPTY;
            default -> throw badDefault(SqlText.of(time), time);
        };
    }

    /** Null for NULL. */
    private static @Nullable DefaultValue literal(ValueContext value) {
        if (value instanceof ParenthesizedContext inner
                && inner.expression().size() == 1
                && inner.expression(0) instanceof PlainContext plain) {
            return literal(plain.value());
        }
        if (value instanceof StringLiteralContext || value instanceof TypedLiteralContext) {
            return DefaultValue.literal(Names.text(value.getStop()));
        }
        String text = Names.fold(value.getText());
        if (text.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?")) {
            return DefaultValue.literal(text);
        }
        return switch (text) {
            case "null" -> null;
            case "bitmap_empty" -> DefaultValue.BITMAP_EMPTY;
            case "true", "b'1'" -> DefaultValue.literal("1");
            case "false", "b'0'" -> DefaultValue.literal("0");
            case "pi" -> DefaultValue.literal(String.valueOf(Math.PI));
            case "e" -> DefaultValue.literal(String.valueOf(Math.E));
            default -> throw badDefault(SqlText.of(value), value);
        };
    }

    private static UserError badDefault(String value, ParserRuleContext place) {
        return Positions.error(
                place,
                "DEFAULT %s is not supported. Give a number, a string, NULL, CURRENT_DATE, CURRENT_TIMESTAMP or BITMAP_EMPTY."
                        .formatted(value));
    }

    private void warn(String message) {
        warnings.add("Column '" + name + "': " + message);
    }
}
