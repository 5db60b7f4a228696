package dev.mullion.sql.statement;

import dev.mullion.sql.job.ResultColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Command} returns. */
public sealed interface Answer {
    Done OK = new Done(0, List.of());

    /** A statement with no result. */
    public record Done(long affected, List<String> warnings) implements Answer {}

    /** A result that is small enough to hold. */
    public record Rows(List<ResultColumn> columns, List<@Nullable Object[]> rows)
            implements Answer {
        public static Rows ofText(List<String> names, List<@Nullable Object[]> rows) {
            return new Rows(names.stream().map(ResultColumn::text).toList(), rows);
        }
    }
}
