package dev.mullion.columnar.group;

import java.io.Serializable;
import java.util.List;

/**
 * A stream of rows that updates some of a grouping's aggregates.
 *
 * @param columns the input's columns that its blocks have, the grouping's keys first
 * @param calls positions among the grouping's calls
 */
public record Feed(List<Integer> columns, List<Integer> calls) implements Serializable {
    /** Where its blocks have some of the input's columns. */
    int[] positionsOf(List<Integer> inputColumns) {
        return inputColumns.stream().mapToInt(columns::indexOf).toArray();
    }
}
