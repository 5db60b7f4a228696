package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionParser.IdentifierContext;
import dev.mullion.sql.grammar.MullionParser.WindowLengthContext;
import dev.mullion.sql.grammar.MullionParser.WindowTableContext;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;

/** Builds TUMBLE, HOP, CUMULATE and SESSION, which give each row the bounds of its time windows. */
final class WindowTableBuilder {
    private static final List<String> BOUNDS = List.of("window_start", "window_end", "window_time");
    private static final Map<String, SqlOperator> FUNCTIONS =
            Map.of(
                    "tumble",
                    FlinkSqlOperatorTable.TUMBLE,
                    "hop",
                    FlinkSqlOperatorTable.HOP,
                    "cumulate",
                    FlinkSqlOperatorTable.CUMULATE,
                    "session",
                    FlinkSqlOperatorTable.SESSION);
    private static final Map<String, Duration> UNITS =
            Map.of(
                    "millisecond",
                    Duration.ofMillis(1),
                    "second",
                    Duration.ofSeconds(1),
                    "minute",
                    Duration.ofMinutes(1),
                    "hour",
                    Duration.ofHours(1),
                    "day",
                    Duration.ofDays(1),
                    "week",
                    Duration.ofDays(7));
    private static final int DAY_DIGITS = 6;
    private static final int SECOND_DIGITS = 3;

    private final WindowTableContext call;
    private final Relation input;
    private final SqlParserPos position;
    private final List<String> labels;
    private final List<String> fields;

    WindowTableBuilder(WindowTableContext call, Relation input) {
        this.call = call;
        this.input = input;
        position = Positions.of(call);
        labels = input.columns().stream().map(Column::name).toList();
        fields = BoundQuery.fieldsFor(labels);
    }

    BoundQuery build() {
        String name = Names.fold(Names.of(call.name));
        SqlOperator function = FUNCTIONS.get(name);
        if (function == null || !Names.of(call.descriptor).equalsIgnoreCase("descriptor")) {
            throw Positions.error(
                    call,
                    "Write TUMBLE, HOP, CUMULATE or SESSION, as in TUMBLE(TABLE t, DESCRIPTOR(time), INTERVAL 1 MINUTE).");
        }
        if (labels.stream().map(Names::fold).anyMatch(BOUNDS::contains)) {
            throw Positions.error(
                    call,
                    "The input already has window_start, window_end or window_time. Rename that column in a subquery.");
        }
        List<SqlNode> operands =
                new ArrayList<>(
                        List.of(
                                rows(name),
                                FlinkSqlOperatorTable.DESCRIPTOR.createCall(
                                        position, field(call.time))));
        call.windowLength().forEach(length -> operands.add(interval(length)));
        return new BoundQuery(
                SqlStdOperatorTable.COLLECTION_TABLE.createCall(
                        position, function.createCall(position, operands)),
                Stream.concat(labels.stream(), BOUNDS.stream()).toList(),
                Stream.concat(fields.stream(), BOUNDS.stream()).toList());
    }

    private SqlNode rows(String function) {
        SqlNode rows =
                Nodes.select(
                        Nodes.aliased(
                                input.columns().stream()
                                        .map(column -> column.at(position))
                                        .toList(),
                                fields),
                        input.node(),
                        List.of(),
                        position);
        if (call.PARTITION() == null) {
            return rows;
        } else if (!function.equals("session")) {
            throw Positions.error(
                    call, "Only SESSION takes PARTITION BY. Put those columns into GROUP BY.");
        }
        List<IdentifierContext> keys =
                call.key != null ? List.of(call.key) : call.identifierList().identifier();
        return SqlStdOperatorTable.SET_SEMANTICS_TABLE.createCall(
                position,
                rows,
                new SqlNodeList(keys.stream().map(this::field).toList(), position),
                new SqlNodeList(position));
    }

    private SqlNode field(IdentifierContext written) {
        String name = Names.of(written);
        for (int at = 0; at < labels.size(); at++) {
            if (labels.get(at).equalsIgnoreCase(name)) {
                return new SqlIdentifier(fields.get(at), Positions.of(written));
            }
        }
        throw Positions.error(
                written, "Unknown column '" + name + "'." + Suggestions.didYouMean(name, labels));
    }

    private static SqlNode interval(WindowLengthContext length) {
        Duration unit = UNITS.get(Names.fold(Names.of(length.unit)).replaceFirst("s$", ""));
        String amount = Names.text(length.amount).strip();
        if (unit == null || !amount.matches("-?\\d{1,9}(\\.\\d{1,3})?")) {
            throw Positions.error(
                    length,
                    "Give a window's length as a number of MILLISECOND, SECOND, MINUTE, HOUR, DAY or WEEK.");
        }
        long millis =
                new BigDecimal(amount).multiply(BigDecimal.valueOf(unit.toMillis())).longValue();
        Duration size = Duration.ofMillis(Math.abs(millis));
        boolean negated = length.getChild(1).getText().equals("-");
        SqlParserPos at = Positions.of(length);
        return SqlLiteral.createInterval(
                negated != (millis < 0) ? -1 : 1,
                String.format(
                        Locale.ROOT,
                        "%d %02d:%02d:%02d.%03d",
                        size.toDays(),
                        size.toHoursPart(),
                        size.toMinutesPart(),
                        size.toSecondsPart(),
                        size.toMillisPart()),
                new SqlIntervalQualifier(
                        TimeUnit.DAY, DAY_DIGITS, TimeUnit.SECOND, SECOND_DIGITS, at),
                at);
    }
}
