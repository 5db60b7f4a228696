package dev.mullion.store.scan;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A condition that lets a scan skip data. Rows that fail it may still be returned. Columns are
 * counted in the source's whole schema, before any projection.
 */
public sealed interface Filter extends Serializable {
    /** The filter that rules nothing out. */
    static Filter none() {
        return new And(List.of());
    }

    /** False only if no row with these statistics can satisfy the condition. */
    boolean mayMatch(IntFunction<ColumnStatistics> statistics);

    /** The only values that a matching row can have in a column, if there is such a list. */
    default Optional<List<@Nullable Object>> possibleValues(int position) {
        return Optional.empty();
    }

    /** The filter over other positions. A column that gets a negative one rules nothing out. */
    Filter renumber(IntUnaryOperator positions);

    private static Filter at(int position, IntFunction<Filter> filter) {
        return position < 0 ? none() : filter.apply(position);
    }

    /** How a column relates to a constant. */
    enum Operator {
        EQUAL,
        LESS,
        AT_MOST,
        GREATER,
        AT_LEAST
    }

    /** Compares a column with a {@linkplain Scalars scalar} of the column's type. */
    record Comparison(int column, Operator operator, Object value) implements Filter {
        @Override
        public Filter renumber(IntUnaryOperator positions) {
            return Filter.at(
                    positions.applyAsInt(column), moved -> new Comparison(moved, operator, value));
        }

        @Override
        public boolean mayMatch(IntFunction<ColumnStatistics> statistics) {
            ColumnStatistics known = statistics.apply(column);
            if (known.min() == null || known.max() == null) {
                return !known.allNull();
            }
            int least = Scalars.compare(known.min(), value);
            int greatest = Scalars.compare(known.max(), value);
            return switch (operator) {
                case EQUAL -> least <= 0 && greatest >= 0;
                case LESS -> least < 0;
                case AT_MOST -> least <= 0;
                case GREATER -> greatest > 0;
                case AT_LEAST -> greatest >= 0;
            };
        }

        @Override
        public Optional<List<@Nullable Object>> possibleValues(int position) {
            return position == column && operator == Operator.EQUAL
                    ? Optional.of(Collections.singletonList(value))
                    : Optional.empty();
        }
    }

    /** {@code column IS NULL}. */
    record IsNull(int column) implements Filter {
        @Override
        public Filter renumber(IntUnaryOperator positions) {
            return Filter.at(positions.applyAsInt(column), IsNull::new);
        }

        @Override
        public boolean mayMatch(IntFunction<ColumnStatistics> statistics) {
            return statistics.apply(column).nulls() != 0;
        }

        @Override
        public Optional<List<@Nullable Object>> possibleValues(int position) {
            return position == column
                    ? Optional.of(Collections.singletonList(null))
                    : Optional.empty();
        }
    }

    /** {@code column IS NOT NULL}. */
    record IsNotNull(int column) implements Filter {
        @Override
        public Filter renumber(IntUnaryOperator positions) {
            return Filter.at(positions.applyAsInt(column), IsNotNull::new);
        }

        @Override
        public boolean mayMatch(IntFunction<ColumnStatistics> statistics) {
            return !statistics.apply(column).allNull();
        }
    }

    /** All of the conditions hold. */
    record And(List<Filter> parts) implements Filter {
        @Override
        public Filter renumber(IntUnaryOperator positions) {
            return new And(parts.stream().map(part -> part.renumber(positions)).toList());
        }

        @Override
        public boolean mayMatch(IntFunction<ColumnStatistics> statistics) {
            return parts.stream().allMatch(part -> part.mayMatch(statistics));
        }

        @Override
        public Optional<List<@Nullable Object>> possibleValues(int position) {
            return parts.stream()
                    .flatMap(part -> part.possibleValues(position).stream())
                    .min(Comparator.comparingInt(List::size));
        }
    }

    /** At least one of the conditions holds. */
    record Or(List<Filter> parts) implements Filter {
        @Override
        public Filter renumber(IntUnaryOperator positions) {
            return new Or(parts.stream().map(part -> part.renumber(positions)).toList());
        }

        @Override
        public boolean mayMatch(IntFunction<ColumnStatistics> statistics) {
            return parts.stream().anyMatch(part -> part.mayMatch(statistics));
        }

        @Override
        public Optional<List<@Nullable Object>> possibleValues(int position) {
            List<@Nullable Object> union = new ArrayList<>();
            for (Filter part : parts) {
                Optional<List<@Nullable Object>> values = part.possibleValues(position);
                if (values.isEmpty()) {
                    return values;
                }
                union.addAll(values.get());
            }
            return Optional.of(union);
        }
    }
}
