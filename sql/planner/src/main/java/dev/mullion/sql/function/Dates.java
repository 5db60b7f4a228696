package dev.mullion.sql.function;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.TimeText;
import dev.mullion.udf.values.CompoundUnit;
import dev.mullion.udf.values.DateUnit;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;
import org.apache.flink.table.types.logical.TimeType;

/** The date functions whose type depends on their arguments, or that read the clock or the zone. */
record Dates(Calls calls) {
    private static final Pattern TIME_CODE = Pattern.compile("%[HkhIlisSfpTr]|HH");
    private static final Pattern FRACTION = Pattern.compile(":\\d+\\.(\\d+)");

    static void register(FunctionTable table) {
        table.add(
                "date_add adddate",
                2,
                3,
                (calls, all) -> new Dates(calls).add(all.get(0), all.get(1), unit(all)));
        table.add(
                "date_sub subdate",
                2,
                3,
                (calls, all) -> new Dates(calls).subtract(all.get(0), all.get(1), unit(all)));
        table.add(
                "timestampadd",
                3,
                3,
                (calls, all) -> new Dates(calls).add(all.get(2), all.get(1), unit(all.get(0))));
        table.add(
                "timestampdiff",
                3,
                3,
                (calls, all) ->
                        calls.kernel(
                                "timestampdiff",
                                calls.text(unit(all.get(0)).name()),
                                all.get(1),
                                all.get(2)));
        table.binary(
                "add_months",
                (calls, date, count) -> new Dates(calls).add(date, count, DateUnit.MONTH));
        for (DateUnit unit : DateUnit.values()) {
            String plural = unit.name().toLowerCase(Locale.ROOT) + "s";
            table.binary(
                    plural + "_add",
                    (calls, date, count) -> new Dates(calls).add(date, count, unit));
            table.binary(
                    plural + "_sub",
                    (calls, date, count) -> new Dates(calls).subtract(date, count, unit));
            table.binary(
                    plural + "_diff",
                    (calls, later, earlier) ->
                            calls.kernel("timestampdiff", calls.text(unit.name()), earlier, later));
        }
        table.binary(
                "date_trunc", (calls, first, second) -> new Dates(calls).truncate(first, second));
        table.binary("$extract", (calls, unit, date) -> new Dates(calls).extract(unit, date));
        table.unary("date to_date", (calls, value) -> calls.cast(value, SqlTypeName.DATE));
        table.unary("time", (calls, value) -> calls.cast(value, SqlTypeName.TIME));
        table.unary("timestamp", (calls, value) -> new Dates(calls).asDatetime(value));
        table.binary("str_to_date", (calls, text, format) -> new Dates(calls).parse(text, format));
        table.add(
                "convert_tz",
                3,
                3,
                (calls, all) ->
                        calls.kernel(
                                "convert_tz",
                                new Dates(calls).asDatetime(all.get(0)).getType(),
                                all.toArray(RexNode[]::new)));
        table.unary(
                "$date_literal",
                (calls, text) -> new Dates(calls).literal(text, calls.types.of(SqlTypeName.DATE)));
        table.unary(
                "$time_literal",
                (calls, text) ->
                        new Dates(calls)
                                .literal(
                                        text,
                                        calls.types.of(
                                                new TimeType(Math.min(3, fractionDigits(text))))));
        table.unary(
                "$timestamp_literal",
                (calls, text) ->
                        new Dates(calls).literal(text, calls.types.datetime(fractionDigits(text))));
        registerClock(table);
    }

    private static void registerClock(FunctionTable table) {
        table.add(
                "now sysdate current_timestamp localtime localtimestamp",
                0,
                1,
                (calls, all) -> new Dates(calls).now(all.isEmpty() ? 0 : precision(all.get(0))));
        table.add(
                "curdate current_date",
                0,
                0,
                (calls, none) -> calls.cast(new Dates(calls).now(0), SqlTypeName.DATE));
        table.add(
                "curtime current_time",
                0,
                0,
                (calls, none) -> calls.cast(new Dates(calls).now(0), SqlTypeName.TIME));
        table.add(
                "utc_timestamp",
                0,
                0,
                (calls, none) ->
                        calls.kernel(
                                "convert_tz",
                                calls.types.datetime(0),
                                new Dates(calls).now(0),
                                calls.zone(),
                                calls.text("UTC")));
        table.add(
                "unix_timestamp",
                0,
                2,
                (calls, all) ->
                        new Dates(calls)
                                .zoned(
                                        "unix_timestamp",
                                        all.isEmpty() ? List.of(new Dates(calls).now(0)) : all));
        table.add(
                "from_unixtime",
                1,
                2,
                (calls, all) -> new Dates(calls).zoned("from_unixtime", all));
    }

    private RexNode add(RexNode value, RexNode count, DateUnit unit) {
        if (unit == DateUnit.SECOND && Types.scale(count.getType()) > 0) {
            return add(
                    value,
                    calls.kernel(
                            "decimal_multiply",
                            calls.types.decimal(Types.MAX_DIGITS, 0),
                            count,
                            calls.integer((int) TimeText.MICROS_PER_SECOND)),
                    DateUnit.MICROSECOND);
        }
        RexNode date = asDate(value);
        int unitDigits = unit == DateUnit.MICROSECOND ? 6 : unit == DateUnit.MILLISECOND ? 3 : 0;
        RelDataType type =
                calls.types.datetime(Math.max(unitDigits, Types.fractionDigits(date.getType())));
        RexNode moved = calls.kernel("date_add", type, date, count, calls.text(unit.name()));
        return Family.of(date) == Family.DATE && unit.isWholeDays()
                ? calls.cast(moved, SqlTypeName.DATE)
                : moved;
    }

    private RexNode subtract(RexNode date, RexNode count, DateUnit unit) {
        return add(date, new Arithmetic(calls).negate(new Casts(calls).toNumber(count)), unit);
    }

    private RexNode truncate(RexNode first, RexNode second) {
        boolean unitFirst =
                RexConstants.text(first).filter(text -> text.matches("[a-zA-Z]+")).isPresent();
        RexNode value = unitFirst ? second : first;
        RexNode time = asDatetime(value);
        RexNode truncated =
                calls.kernel(
                        "date_trunc",
                        time.getType(),
                        time,
                        calls.text(unit(unitFirst ? first : second).name()));
        return Family.of(value) == Family.DATE
                ? calls.cast(truncated, SqlTypeName.DATE)
                : truncated;
    }

    private RexNode parse(RexNode text, RexNode format) {
        String codes = RexConstants.text(format).orElse("%f");
        RexNode time =
                calls.kernel(
                        "str_to_date",
                        calls.types.datetime(codes.contains("%f") ? TimeText.MAX_PRECISION : 0),
                        text,
                        format);
        return TIME_CODE.matcher(codes).find() ? time : calls.cast(time, SqlTypeName.DATE);
    }

    /** A batch statement sees one instant throughout; a stream reads the clock for each row. */
    private RexNode now(int precision) {
        if (!calls.session().isBatchMode()) {
            calls.noteSession();
            RexNode clock = calls.flink(FlinkSqlOperatorTable.CURRENT_ROW_TIMESTAMP);
            return precision == 0
                    ? calls.kernel(
                            "date_trunc", calls.types.datetime(0), clock, calls.text("SECOND"))
                    : calls.cast(clock, calls.types.datetime(precision));
        }
        LocalDateTime started = calls.started();
        int step = (int) Math.pow(10, 9 - precision);
        return calls.constant(
                TimestampData.fromLocalDateTime(
                        started.withNano(started.get(ChronoField.NANO_OF_SECOND) / step * step)),
                calls.types.datetime(precision));
    }

    private RexNode zoned(String kernel, List<RexNode> arguments) {
        return calls.kernel(
                kernel,
                Stream.concat(Stream.of(calls.zone()), arguments.stream()).toArray(RexNode[]::new));
    }

    private RexNode literal(RexNode text, RelDataType type) {
        RexNode value = calls.cast(text, type);
        if (RexUtil.isNull(value)) {
            throw new UserError(
                    "'"
                            + RexConstants.text(text).orElseThrow()
                            + "' is not a valid "
                            + Types.name(type)
                            + ".");
        }
        return value;
    }

    /** A DATE or a DATETIME. Quoted text with no time of day is a DATE. */
    private RexNode asDate(RexNode value) {
        boolean dateOnly =
                RexConstants.text(value)
                        .filter(text -> text.strip().matches("[-/.\\d]{1,10}"))
                        .isPresent();
        return dateOnly || Family.of(value) == Family.DATE
                ? calls.cast(value, SqlTypeName.DATE)
                : asDatetime(value);
    }

    private RexNode asDatetime(RexNode value) {
        int precision =
                Family.of(value).hasDate()
                        ? Types.fractionDigits(value.getType())
                        : Family.of(value) == Family.STRING ? fractionDigits(value) : 0;
        return calls.cast(value, calls.types.datetime(precision));
    }

    /** The fraction digits that a string needs: as written, if it is a constant. */
    private static int fractionDigits(RexNode text) {
        return RexConstants.text(text)
                .map(FRACTION::matcher)
                .map(
                        fraction ->
                                fraction.find()
                                        ? Math.min(
                                                fraction.group(1).length(), TimeText.MAX_PRECISION)
                                        : 0)
                .orElse(TimeText.MAX_PRECISION);
    }

    private static int precision(RexNode digits) {
        return RexConstants.number(digits)
                .map(BigDecimal::doubleValue)
                .filter(number -> number >= 0 && number <= TimeText.MAX_PRECISION)
                .orElseThrow(() -> new UserError("The precision of now() is a number from 0 to 6."))
                .intValue();
    }

    private RexNode extract(RexNode unit, RexNode date) {
        return CompoundUnit.named(RexConstants.text(unit).orElseThrow())
                .map(
                        compound ->
                                calls.cast(
                                        calls.kernel(
                                                "date_format", date, calls.text(compound.format())),
                                        SqlTypeName.BIGINT))
                .orElseGet(() -> calls.kernel(part(unit), date));
    }

    private static String part(RexNode unit) {
        String name = RexConstants.text(unit).orElseThrow().toLowerCase(Locale.ROOT);
        return switch (name) {
            case "doy", "dayofyear" -> "dayofyear";
            case "dow", "dayofweek" -> "dayofweek";
            case "millisecond" ->
                    throw new UserError("EXTRACT has no MILLISECOND. Use MICROSECOND.");
            default -> unit(unit).name().toLowerCase(Locale.ROOT);
        };
    }

    private static DateUnit unit(List<RexNode> arguments) {
        return arguments.size() == 2 ? DateUnit.DAY : unit(arguments.get(2));
    }

    private static DateUnit unit(RexNode name) {
        return DateUnit.named(
                RexConstants.text(name)
                        .orElseThrow(
                                () ->
                                        new UserError(
                                                "The unit must be a constant, such as 'month'.")));
    }
}
