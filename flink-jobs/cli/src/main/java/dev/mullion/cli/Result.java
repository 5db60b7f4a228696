package dev.mullion.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The whole result of a statement.
 *
 * @param columns none for a statement that returns no rows; two may have the same name
 * @param rows plain Java values, such as Long, BigDecimal, String and LocalDate
 */
public record Result(
        List<String> columns,
        List<List<@Nullable Object>> rows,
        long affected,
        List<String> warnings) {}
