package dev.mullion.udf.aggregates;

import java.util.Arrays;
import org.apache.flink.table.functions.ScalarFunction;
import org.jspecify.annotations.Nullable;

/** Finishes {@code retention}, given a bit for each condition that held. All need the first. */
public final class RetentionFlags extends ScalarFunction {
    private static final long serialVersionUID = 1;

    private final int conditions;

    public RetentionFlags(int conditions) {
        this.conditions = conditions;
    }

    public Boolean @Nullable [] eval(@Nullable Long seen) {
        if (seen == null) {
            return null;
        }
        Boolean[] flags = new Boolean[conditions];
        Arrays.setAll(flags, bit -> (seen & (seen >>> bit) & 1) == 1);
        return flags;
    }
}
