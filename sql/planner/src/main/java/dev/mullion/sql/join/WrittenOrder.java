package dev.mullion.sql.join;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.rel.Rules;
import java.util.List;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.flink.table.planner.hint.FlinkHints;

/** Marks the scans of a query that says STRAIGHT_JOIN or ORDERED, so that its joins stay put. */
public final class WrittenOrder {
    private static final Pattern WORD =
            Pattern.compile("\\b(ORDERED|STRAIGHT_JOIN)\\b", Pattern.CASE_INSENSITIVE);

    /**
     * Flink's rules keep a scan's options, and fail on a hint of any name that they do not know.
     */
    private static final RelHint MARK =
            RelHint.builder(FlinkHints.HINT_NAME_OPTIONS)
                    .hintOption(JoinOptions.DISABLE_REORDER.key(), "true")
                    .build();

    private WrittenOrder() {}

    public static RelNode apply(RelNode plan, String sql) {
        return WORD.matcher(sql).find()
                        && SqlText.tokens(sql).getTokens().stream().anyMatch(WrittenOrder::asks)
                ? marked(plan)
                : plan;
    }

    static boolean isAskedFor(RelNode node) {
        return node instanceof TableScan scan
                ? scan.getHints().contains(MARK)
                : node.getInputs().stream().anyMatch(WrittenOrder::isAskedFor);
    }

    private static boolean asks(Token token) {
        return token.getType() == MullionLexer.STRAIGHT_JOIN
                || (SqlText.isHint(token) && WORD.matcher(token.getText()).find());
    }

    private static RelNode marked(RelNode node) {
        return node instanceof TableScan scan
                ? scan.attachHints(List.of(MARK))
                : Rules.withInputs(node, WrittenOrder::marked);
    }
}
