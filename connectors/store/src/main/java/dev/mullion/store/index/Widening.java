package dev.mullion.store.index;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.Unsigned;
import dev.mullion.store.load.LongRange;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which new definitions of a column hold all its stored values as they are. */
final class Widening {
    private Widening() {}

    static void check(ColumnDefinition old, ColumnDefinition next) {
        String problem = null;
        if (!covers(next.type(), old.type()) || !covers(next, old.unsigned())) {
            problem = "go from %s to %s".formatted(old.declaredType(), next.declaredType());
        } else if (old.nullable() && !next.nullable()) {
            problem = "become NOT NULL";
        } else if (!Objects.equals(old.collation(), next.collation())) {
            problem = "change its collation";
        } else if (old.aggregation() != next.aggregation()) {
            problem = "go from %s to %s".formatted(word(old), word(next));
        }
        if (problem != null) {
            throw new UserError(
                    "Column '%s' cannot %s, since its rows are not rewritten. Keep that part of its definition, or copy the rows into a new table."
                            .formatted(old.name(), problem));
        }
    }

    private static boolean covers(SqlType wide, SqlType narrow) {
        if (!wide.columnType().equals(narrow.columnType())) {
            return false;
        }
        return switch (wide.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT ->
                    narrow.holdsIntegers()
                            && LongRange.of(wide).max() >= LongRange.of(narrow).max();
            case DOUBLE -> true;
            case STRING -> narrow.holdsText();
            case CHAR, VARCHAR ->
                    narrow.holdsText() && narrow.size() > 0 && wide.size() >= narrow.size();
            case BLOB -> narrow.kind() == SqlType.Kind.VARBINARY || narrow.equals(wide);
            default -> wide.kind() == narrow.kind() && wide.size() >= narrow.size();
        };
    }

    private static boolean covers(ColumnDefinition wide, @Nullable Unsigned narrow) {
        return wide.unsigned() == null
                || (narrow != null && wide.unsigned().compareTo(narrow) >= 0);
    }

    private static String word(ColumnDefinition column) {
        return Objects.toString(column.aggregation(), "no aggregation");
    }
}
