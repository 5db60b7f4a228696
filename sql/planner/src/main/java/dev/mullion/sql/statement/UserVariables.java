package dev.mullion.sql.statement;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.parse.Names;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.jspecify.annotations.Nullable;

/** {@code @name}. Flink's session keeps only text, so a value is kept as its kind and its text. */
final class UserVariables {
    private UserVariables() {}

    static String key(String name) {
        return "mullion.user-variable." + Names.fold(name);
    }

    /** The closing mark protects trailing spaces, which Flink's SQL gateway trims. */
    static String encode(@Nullable Object value) {
        String kind = value == null ? "" : value.getClass().getSimpleName();
        if (!kind.matches(
                "|String|Boolean|Byte|Short|Integer|Long|BigDecimal|Float|Double|Local(Date|Time|DateTime)")) {
            throw new UserError(
                    "A variable can hold a number, a string or a date, but not this value.");
        }
        return kind + ":" + value + ";";
    }

    static @Nullable Object value(ReadableConfig config, String name) {
        String kept = config.get(ConfigOptions.key(key(name)).stringType().defaultValue(":;"));
        int colon = kept.indexOf(':');
        String text = kept.substring(colon + 1, kept.length() - 1);
        return switch (kept.substring(0, colon)) {
            case "" -> null;
            case "Boolean" -> Boolean.valueOf(text);
            case "Byte", "Short", "Integer", "Long" -> Long.valueOf(text);
            case "BigDecimal" -> new BigDecimal(text);
            case "Float", "Double" -> Double.valueOf(text);
            case "LocalDate" -> LocalDate.parse(text);
            case "LocalDateTime" -> LocalDateTime.parse(text);
            default -> text;
        };
    }
}
