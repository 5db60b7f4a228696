package dev.mullion.sql.statement.report;

import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.LimitClauseContext;
import dev.mullion.sql.grammar.MullionParser.ShowFilterContext;
import dev.mullion.sql.grammar.MullionParser.SortItemContext;
import dev.mullion.sql.job.JobPlan;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Parameters;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SplicedQuery;
import dev.mullion.sql.parse.SqlStrings;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Answer;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.definition.TableWriter;
import dev.mullion.udf.functions.PatternFunctions;
import dev.mullion.udf.rows.Slice;
import java.math.BigInteger;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a SHOW statement, and its LIKE, WHERE, ORDER BY and LIMIT. All values are shown as
 * text, but whole numbers compare as numbers.
 */
public final class Listing {
    /** Keeps the query for a WHERE within the limit on a statement's size. */
    private static final int ROWS_PER_QUERY = 1000;

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");
    private static final Comparator<@Nullable Object> VALUE_ORDER =
            Comparator.nullsFirst(
                    (left, right) ->
                            left instanceof Number first && right instanceof Number second
                                    ? Long.compare(first.longValue(), second.longValue())
                                    : String.valueOf(left).compareTo(String.valueOf(right)));

    private final PlanningContext context;
    private final List<String> names;
    private final List<@Nullable Object[]> rows = new ArrayList<>();
    private int nameColumn;

    public Listing(PlanningContext context, String... names) {
        this.context = context;
        this.names = List.of(names);
    }

    /** Makes LIKE look at this column, not the first. */
    public Listing namedBy(String column) {
        nameColumn = names.indexOf(column);
        return this;
    }

    /** Values beyond the last column are left off. An instant shows in the session's zone. */
    public Listing add(@Nullable Object... values) {
        @Nullable Object[] row = Arrays.copyOf(values, names.size());
        for (int i = 0; i < row.length; i++) {
            if (row[i] instanceof Instant time) {
                row[i] = TIME.format(time.atZone(context.config().getLocalTimeZone()));
            }
        }
        rows.add(row);
        return this;
    }

    Listing addBlank() {
        return add(Collections.nCopies(names.size(), "").toArray());
    }

    public Command show() {
        return () -> answer(rows);
    }

    public Command show(@Nullable ShowFilterContext filter) {
        return filter == null
                ? show()
                : () -> answer(limited(sorted(matching(filter), filter), filter.limitClause()));
    }

    private Answer answer(List<@Nullable Object[]> shown) {
        List<@Nullable Object[]> text = new ArrayList<>();
        shown.forEach(
                row -> text.add(Arrays.stream(row).map(v -> Objects.toString(v, null)).toArray()));
        return Answer.Rows.ofText(names, text);
    }

    /** The names that pass a filter's LIKE, which is all of them if it has none. */
    static Predicate<String> names(@Nullable ShowFilterContext filter) {
        return filter == null || filter.LIKE() == null
                ? name -> true
                : like(Names.text(filter.getStop()));
    }

    private List<@Nullable Object[]> matching(ShowFilterContext filter) {
        if (filter.LIKE() != null) {
            Predicate<String> named = names(filter);
            return rows.stream()
                    .filter(row -> named.test(String.valueOf(row[nameColumn])))
                    .toList();
        }
        return filter.WHERE() == null
                ? rows
                : IntStream.iterate(
                                0, first -> first < rows.size(), first -> first + ROWS_PER_QUERY)
                        .boxed()
                        .flatMap(first -> where(filter, first).stream())
                        .toList();
    }

    private List<@Nullable Object[]> where(ShowFilterContext filter, int first) {
        List<String> columns = new ArrayList<>(names);
        columns.add("#");
        String values =
                IntStream.range(first, Math.min(rows.size(), first + ROWS_PER_QUERY))
                        .mapToObj(this::tuple)
                        .collect(Collectors.joining(", "));
        SplicedQuery query =
                new SplicedQuery(filter)
                        .sql("SELECT `#` FROM (VALUES " + values + ") shown")
                        .sql(TableWriter.list(columns) + " WHERE")
                        .copy(filter.expression());
        return JobPlan.collect(context.planner(), context.query(query.parse()), rows.size())
                .stream()
                .map(found -> ((Number) Objects.requireNonNull(found[0])).intValue())
                .sorted()
                .map(rows::get)
                .toList();
    }

    /** A row's values, and then its index. */
    private String tuple(int index) {
        StringJoiner tuple = new StringJoiner(", ", "(", ", " + index + ")");
        for (Object value : rows.get(index)) {
            tuple.add(
                    value == null
                            ? "CAST(NULL AS CHAR)"
                            : value instanceof Number
                                    ? value.toString()
                                    : SqlStrings.quote(value.toString()));
        }
        return tuple.toString();
    }

    private List<@Nullable Object[]> sorted(
            List<@Nullable Object[]> found, ShowFilterContext filter) {
        if (filter.orderBy() == null) {
            return found;
        }
        List<SortItemContext> keys = filter.orderBy().sortItem();
        Comparator<@Nullable Object[]> order =
                keys.stream().map(this::order).reduce(Comparator::thenComparing).orElseThrow();
        List<@Nullable Object[]> sorted = new ArrayList<>(found);
        // Times are whole seconds, and ORDER BY CreateTime DESC LIMIT 1 means the newest.
        if (keys.get(0).DESC() != null) {
            Collections.reverse(sorted);
        }
        sorted.sort(order);
        return sorted;
    }

    private Comparator<@Nullable Object[]> order(SortItemContext key) {
        int column = column(key.expression());
        return Comparator.comparing(
                row -> row[column], key.DESC() == null ? VALUE_ORDER : VALUE_ORDER.reversed());
    }

    private int column(ExpressionContext key) {
        String name = key.getStart() == key.getStop() ? Names.of(key) : "";
        return IntStream.range(0, names.size())
                .filter(i -> names.get(i).equalsIgnoreCase(name) || name.equals("" + (i + 1)))
                .findFirst()
                .orElseThrow(
                        () ->
                                Positions.error(
                                        key,
                                        "Order by one of the columns: %s."
                                                .formatted(String.join(", ", names))));
    }

    private static List<@Nullable Object[]> limited(
            List<@Nullable Object[]> found, @Nullable LimitClauseContext limit) {
        return limit == null
                ? found
                : found.stream()
                        .skip(limit.offset == null ? 0 : count(limit.offset))
                        .limit(count(limit.count))
                        .toList();
    }

    private static long count(Token digits) {
        return Parameters.rows(digits).min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
    }

    /** Names match in any case. */
    private static Predicate<String> like(String pattern) {
        Slice folded = Slice.of(Names.fold(pattern));
        return name -> PatternFunctions.like(Slice.of(Names.fold(name)), folded, Slice.of("\\"));
    }
}
