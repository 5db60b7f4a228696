package dev.mullion.udf.values;

import dev.mullion.columnar.UserError;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** MySQL's units of several fields, such as DAY_HOUR. */
public final class CompoundUnit {
    /**
     * @param inLarger how many of this field make one of the field before it
     */
    private record Field(DateUnit unit, int inLarger, String formatCode) {}

    private static final List<List<Field>> LADDERS =
            List.of(
                    List.of(new Field(DateUnit.YEAR, 1, "%Y"), new Field(DateUnit.MONTH, 12, "%m")),
                    List.of(
                            new Field(DateUnit.DAY, 1, "%d"),
                            new Field(DateUnit.HOUR, 24, "%H"),
                            new Field(DateUnit.MINUTE, 60, "%i"),
                            new Field(DateUnit.SECOND, 60, "%s"),
                            new Field(DateUnit.MICROSECOND, 1_000_000, "%f")));
    private static final Pattern NUMBER = Pattern.compile("\\d+");
    private static final int FRACTION_DIGITS = 6;

    private final List<Field> fields;

    private CompoundUnit(List<Field> fields) {
        this.fields = fields;
    }

    /** Empty for a name that has no underscore. */
    public static Optional<CompoundUnit> named(String name) {
        if (!name.contains("_")) {
            return Optional.empty();
        }
        List<String> ends = List.of(name.toUpperCase(Locale.ROOT).split("_", 2));
        for (List<Field> ladder : LADDERS) {
            List<String> names = ladder.stream().map(field -> field.unit.name()).toList();
            int first = names.indexOf(ends.get(0));
            int last = names.indexOf(ends.get(1));
            if (first >= 0 && first < last) {
                return Optional.of(new CompoundUnit(ladder.subList(first, last + 1)));
            }
        }
        throw new UserError(
                "Unknown unit '"
                        + name
                        + "'. Use YEAR_MONTH, or two of DAY to MICROSECOND, as in DAY_HOUR.");
    }

    public DateUnit smallest() {
        return fields.get(fields.size() - 1).unit;
    }

    /** The format that prints just these fields of a date. */
    public String format() {
        return String.join("", fields.stream().map(Field::formatCode).toList());
    }

    /** The numbers of the text fill the fields from the right. Too many give NULL. */
    public @Nullable Long count(String text) {
        List<String> numbers = NUMBER.matcher(text).results().map(MatchResult::group).toList();
        int missing = fields.size() - numbers.size();
        if (numbers.isEmpty() || missing < 0) {
            return null;
        }
        BigInteger count = BigInteger.ZERO;
        for (int i = 0; i < numbers.size(); i++) {
            Field field = fields.get(missing + i);
            String digits =
                    field.unit == DateUnit.MICROSECOND
                            ? StringUtils.rightPad(numbers.get(i), FRACTION_DIGITS, '0')
                            : numbers.get(i);
            count = count.multiply(BigInteger.valueOf(field.inLarger)).add(new BigInteger(digits));
        }
        return count.bitLength() >= Long.SIZE
                ? null
                : count.longValue() * (text.strip().startsWith("-") ? -1 : 1);
    }
}
