package dev.mullion.runtime.join;

import dev.mullion.columnar.join.HashJoin;
import dev.mullion.columnar.join.JoinShape;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a join computes, wherever its rows come from.
 *
 * @param growth the rows that it is expected to put out for each row that it does not broadcast
 * @param step where EXPLAIN ANALYZE shows its figures
 */
public record JoinSpec(
        JoinShape shape, @Nullable GeneratedCondition condition, double growth, String step)
        implements Serializable {
    HashJoin open(JoinTask task) throws Exception {
        return new HashJoin(
                shape,
                condition == null ? null : condition.open(task.host()),
                task.memory(),
                task.store());
    }
}
