package dev.mullion.sql.statement;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.grammar.MullionParser.ShowFilterContext;
import dev.mullion.sql.job.JobPlan;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlStrings;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.definition.TableWriter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The LIKE and WHERE of a SHOW statement, whose values are all text. */
final class ShowFilter {
    private static final Pattern LIKE_PART = Pattern.compile("\\\\?(.)", Pattern.DOTALL);

    private ShowFilter() {}

    static List<@Nullable Object[]> apply(
            ShowFilterContext filter,
            List<String> names,
            List<@Nullable Object[]> rows,
            PlanningContext context) {
        if (filter.LIKE() != null) {
            Pattern pattern = like(Names.text(filter.getStop()));
            return rows.stream()
                    .filter(row -> pattern.matcher(String.valueOf(row[0])).matches())
                    .toList();
        }
        if (rows.isEmpty()) {
            return rows;
        }
        String values = rows.stream().map(ShowFilter::tuple).collect(Collectors.joining(", "));
        QueryContext query =
                ((QueryStatementContext)
                                SqlText.parse(
                                        "SELECT * FROM (VALUES "
                                                + values
                                                + ") shown"
                                                + TableWriter.list(names)
                                                + " WHERE "
                                                + SqlText.of(filter.expression())))
                        .query();
        try {
            return JobPlan.collect(context.planner(), context.query(query), rows.size());
        } catch (UserError error) {
            // Its position is one in the text above.
            throw Positions.error(
                    filter.expression(),
                    String.valueOf(error.getMessage())
                            .replaceFirst("^At line \\d+, column \\d+: ", ""));
        }
    }

    private static String tuple(@Nullable Object[] row) {
        return Stream.of(row)
                .map(
                        value ->
                                value == null
                                        ? "CAST(NULL AS CHAR)"
                                        : SqlStrings.quote(value.toString()))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    /** Names match in any case. */
    private static Pattern like(String pattern) {
        String regex =
                LIKE_PART
                        .matcher(pattern.replaceAll("(?<!\\\\)%+", "%"))
                        .replaceAll(
                                part ->
                                        switch (part.group()) {
                                            case "%" -> ".*";
                                            case "_" -> ".";
                                            default ->
                                                    Matcher.quoteReplacement(
                                                            Pattern.quote(part.group(1)));
                                        });
        return Pattern.compile(
                regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    }
}
