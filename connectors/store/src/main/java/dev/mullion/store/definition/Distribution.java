package dev.mullion.store.definition;

import dev.mullion.columnar.UserError;
import java.io.Serializable;
import java.util.List;

/**
 * How rows are spread over buckets.
 *
 * @param columns the columns that are hashed; none for DISTRIBUTED BY RANDOM
 * @param auto whether the user wrote BUCKETS AUTO, or no DISTRIBUTED clause
 */
public record Distribution(List<String> columns, int buckets, boolean auto)
        implements Serializable {
    public static final int DEFAULT_BUCKETS = 10;
    public static final int MAX_BUCKETS = 1024;

    /** The distribution of a table with no DISTRIBUTED clause. */
    public static final Distribution DEFAULT = auto(List.of());

    public Distribution {
        columns = List.copyOf(columns);
        if (buckets < 1 || buckets > MAX_BUCKETS) {
            throw new UserError(
                    "The number of buckets must be from 1 to %d, not %d."
                            .formatted(MAX_BUCKETS, buckets));
        }
    }

    public static Distribution hash(List<String> columns, int buckets) {
        return new Distribution(columns, buckets, false);
    }

    public static Distribution random(int buckets) {
        return new Distribution(List.of(), buckets, false);
    }

    public static Distribution auto(List<String> columns) {
        return new Distribution(columns, DEFAULT_BUCKETS, true);
    }

    public boolean hashed() {
        return !columns.isEmpty();
    }
}
