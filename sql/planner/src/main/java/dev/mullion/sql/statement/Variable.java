package dev.mullion.sql.statement;

import java.math.BigDecimal;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;

/**
 * A system variable of MySQL or Doris, kept as a setting of the Flink session.
 *
 * @param read gives the value as {@code @@name} shows it
 * @param write checks what the user wrote and gives the setting's text, or throws an {@link
 *     IllegalArgumentException} that says what is allowed
 */
public record Variable(
        String name,
        ConfigOption<?> option,
        Function<ReadableConfig, Object> read,
        UnaryOperator<String> write) {

    /** A variable whose only effect is to be read back. */
    static Variable text(String name, String initial, UnaryOperator<String> write) {
        ConfigOption<String> option = key(name).stringType().defaultValue(initial);
        return new Variable(name, option, config -> config.get(option), write);
    }

    static Variable number(String name, long initial) {
        ConfigOption<Long> option = key(name).longType().defaultValue(initial);
        return new Variable(
                name, option, config -> config.get(option), wholeNumber(0, Long.MAX_VALUE));
    }

    static Variable flag(String name, ConfigOption<Boolean> option) {
        return new Variable(
                name,
                option,
                config -> config.get(option) ? 1L : 0L,
                text -> String.valueOf(truth(text)));
    }

    static Variable flag(String name, boolean initial) {
        return flag(name, key(name).booleanType().defaultValue(initial));
    }

    static Variable fixed(String name, Object value) {
        return new Variable(
                name,
                key(name).stringType().defaultValue(value.toString()),
                config -> value,
                text ->
                        require(
                                text,
                                text.equalsIgnoreCase(value.toString()),
                                "It is always '" + value + "'."));
    }

    static ConfigOptions.OptionBuilder key(String name) {
        return ConfigOptions.key("mullion.variable." + name);
    }

    static UnaryOperator<String> wholeNumber(long min, long max) {
        return text -> {
            boolean valid =
                    text.matches("\\d{1,19}")
                            && new BigDecimal(text).compareTo(BigDecimal.valueOf(max)) <= 0
                            && Long.parseLong(text) >= min;
            return require(
                    text,
                    valid,
                    "Give a whole number from "
                            + min
                            + (max == Long.MAX_VALUE ? " up." : " to " + max + "."));
        };
    }

    public static boolean truth(String text) {
        return require(text, text.matches("(?i)on|off|true|false|0|1"), "Give ON or OFF.")
                .matches("(?i)on|true|1");
    }

    static String require(String text, boolean valid, String remedy) {
        if (!valid) {
            throw new IllegalArgumentException(remedy);
        }
        return text;
    }
}
