package dev.mullion.sql.index;

import static java.util.Objects.requireNonNullElse;

import dev.mullion.connector.source.StoredRows;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.rel.Rules;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.table.TableMetadata;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;

/** Hands a query's USE_MV and NO_USE_MV hints to every scan of the tables that they name. */
public final class IndexHints {
    private static final Pattern HINT =
            Pattern.compile("\\b(NO_)?USE_MV\\b\\s*(?:\\(([^)]*)\\))?", Pattern.CASE_INSENSITIVE);
    private static final String ANY = "*";

    /**
     * @param index the index's name, or {@link #ANY}
     */
    private record Hint(boolean avoids, String table, String index) {}

    private final List<Hint> hints = new ArrayList<>();
    private final Set<Hint> applied = new HashSet<>();

    private IndexHints() {}

    public static RelNode apply(RelNode plan, QueryContext query) {
        String sql = SqlText.of(query);
        if (!HINT.matcher(sql).find()) {
            return plan;
        }
        IndexHints all = new IndexHints();
        SqlText.tokens(sql).getTokens().stream()
                .filter(SqlText::isHint)
                .forEach(token -> all.read(token.getText()));
        RelNode hinted = all.visit(plan);
        for (Hint hint : all.hints) {
            if (!all.applied.contains(hint) && !hint.table().equals(ANY)) {
                throw Positions.error(
                        query,
                        "The hint names '%s.%s', which is no index of a table in this query. Write table.view; DESC ... ALL lists a table's."
                                .formatted(hint.table(), hint.index()));
            }
        }
        return hinted;
    }

    private void read(String comment) {
        for (Matcher hint = HINT.matcher(comment); hint.find(); ) {
            for (String name : requireNonNullElse(hint.group(2), "").split(",", -1)) {
                List<String> parts =
                        SqlText.tokens(name).getTokens().stream()
                                .filter(
                                        token ->
                                                token.getType() != Token.EOF
                                                        && !token.getText().equals("."))
                                .map(Names::text)
                                .toList();
                int size = parts.size();
                hints.add(
                        new Hint(
                                hint.group(1) != null,
                                size == 0 ? ANY : parts.get(Math.max(0, size - 2)),
                                size < 2 ? ANY : parts.get(size - 1)));
            }
        }
    }

    private RelNode visit(RelNode node) {
        return node instanceof TableScan scan
                ? StoredScan.of(scan).map(this::hinted).orElse(node)
                : Rules.withInputs(node, this::visit);
    }

    private RelNode hinted(StoredScan scan) {
        Set<String> asked = new HashSet<>();
        Set<String> avoided = new HashSet<>();
        for (Hint hint : hints) {
            if (!hint.table().equals(ANY) && !hint.table().equalsIgnoreCase(scan.rows().name())) {
                continue;
            }
            for (TableMetadata.Index stored : scan.metadata().indexes()) {
                String index = stored.definition().name();
                boolean any = hint.index().equals(ANY);
                if (any || hint.index().equalsIgnoreCase(scan.rows().label(index))) {
                    applied.add(hint);
                    if (!any || !index.equals(IndexDefinition.BASE_NAME)) {
                        (hint.avoids() ? avoided : asked).add(index);
                    }
                }
            }
        }
        return scan.reading(scan.rows().withHints(new StoredRows.Hints(asked, avoided))).node();
    }
}
