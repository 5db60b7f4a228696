package dev.mullion.connector;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.file.LocalFiles;
import dev.mullion.connector.source.Numbers;
import dev.mullion.connector.source.Scannable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.flink.table.catalog.ResolvedCatalogTable;

/** The functions that may stand for a table in FROM: {@code local()} and {@code numbers()}. */
public final class TableFunctions {
    private static final String COUNT = "number";
    private static final String CONSTANT = "const_value";

    private TableFunctions() {}

    /** The table that a call stands for, or nothing if there is no function of that name. */
    public static Optional<ResolvedCatalogTable> resolve(String name, Map<String, String> options) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "numbers" -> Optional.of(table(numbers(new Arguments("numbers()", options))));
            case "local" -> Optional.of(table(new LocalFiles(new Arguments("local()", options))));
            default -> Optional.empty();
        };
    }

    /** What the user should know of how a function's table is read. */
    public static List<String> warnings(ResolvedCatalogTable table) {
        return table.getOrigin() instanceof ProvidedTable provided
                        && provided.source() instanceof LocalFiles files
                ? files.warnings()
                : List.of();
    }

    private static ResolvedCatalogTable table(Scannable rows) {
        return new ProvidedTable(FlinkTypes.schema(rows.columns()), "", rows, null).resolved();
    }

    private static Scannable numbers(Arguments arguments) {
        arguments.allowOnly(Set.of(COUNT, CONSTANT, "backend_num"));
        OptionalLong count = arguments.integer(COUNT);
        if (count.isEmpty() || count.getAsLong() < 0) {
            throw new UserError(
                    "numbers() needs a count of 0 or more, as in numbers(\"number\" = \"10\").");
        }
        return new Numbers(count.getAsLong(), arguments.integer(CONSTANT));
    }
}
