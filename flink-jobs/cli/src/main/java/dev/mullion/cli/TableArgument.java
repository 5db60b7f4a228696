package dev.mullion.cli;

import dev.mullion.columnar.UserError;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.TableName;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table's name on the command line. */
final class TableArgument {
    private static final Pattern NAME = Pattern.compile("(?:(`[^`]+`|[^`.]+)\\.)?(`[^`]+`|[^`.]+)");

    private TableArgument() {}

    static TableName parse(String text) {
        Matcher name = NAME.matcher(text);
        if (!name.matches()) {
            throw new UserError(
                    "Write '%s' as table or database.table, with backticks around a name that has a dot."
                            .formatted(text));
        }
        return new TableName(
                Objects.requireNonNullElse(name.group(1), Warehouse.DEFAULT_DATABASE)
                        .replace("`", ""),
                name.group(2).replace("`", ""));
    }
}
