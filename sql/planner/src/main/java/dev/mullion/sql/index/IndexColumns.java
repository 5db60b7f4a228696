package dev.mullion.sql.index;

import static java.util.Objects.requireNonNullElse;

import dev.mullion.sql.rel.Plans;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** What the columns of an index hold, as expressions over those of its table. */
final class IndexColumns {
    private final StoredScan base;
    private final StoredScan scan;
    private final IndexDefinition index;
    private final RexBuilder builder;
    private final ViewExpressions sources;

    /** The columns that hold a row's own values, by their source. */
    private final Map<RexNode, RexNode> plain = new HashMap<>();

    /**
     * @param summarises whether only the key has values that a row of the table has
     */
    IndexColumns(StoredScan base, StoredScan scan, IndexDefinition index, boolean summarises) {
        this.base = base;
        this.scan = scan;
        this.index = index;
        builder = base.node().getCluster().getRexBuilder();
        sources = ViewExpressions.of(base.metadata().definition(), index);
        for (int position = 0; position < index.visibleColumns().size(); position++) {
            RexNode source = source(position);
            if (source != null
                    && (position < index.keyLength()
                            || (!summarises && holdsRowValues(index.columns().get(position))))) {
                plain.putIfAbsent(source, column(position));
            }
        }
    }

    RexBuilder builder() {
        return builder;
    }

    RexNode where() {
        return requireNonNullElse(sources.where(), builder.makeLiteral(true));
    }

    /** The same value from a row of the index. */
    RexNode translate(RexNode expression) {
        return Rexes.replace(
                expression,
                part -> {
                    RexNode column = plain.get(part);
                    if (column != null) {
                        return Plans.declared(builder, column, part.getType());
                    }
                    if (sources.where() != null
                            && SqlTypeUtil.isBoolean(part.getType())
                            && Implication.holds(RelOptUtil.conjunctions(where()), part)) {
                        return Plans.declared(builder, builder.makeLiteral(true), part.getType());
                    }
                    if (part instanceof RexInputRef) {
                        throw new Mismatch(
                                (index.groups() ? "does not keep each " : "lacks ")
                                        + describe(part));
                    }
                    return null;
                });
    }

    Optional<RexNode> find(RexNode expression) {
        try {
            return Optional.of(translate(expression));
        } catch (Mismatch missing) {
            return Optional.empty();
        }
    }

    /** The position of the column that holds this aggregate. A null argument stands for the row. */
    OptionalInt position(AggregateWord word, @Nullable RexNode argument) {
        return IntStream.range(0, index.columns().size())
                .filter(
                        position ->
                                index.columns().get(position).aggregation() == word
                                        && comparable(word, source(position))
                                                .equals(comparable(word, argument)))
                .findFirst();
    }

    RexNode column(int position) {
        return RexInputRef.of(position, scan.node().getRowType());
    }

    String describe(RexNode expression) {
        List<String> names =
                Rexes.columns(expression).asList().stream()
                        .map(base.node().getRowType().getFieldNames()::get)
                        .toList();
        return Rexes.bare(expression) instanceof RexInputRef
                ? names.get(0)
                : names.isEmpty() ? "a constant" : "an expression of " + String.join(", ", names);
    }

    /**
     * In a merged index with all the table's keys, so does a column aggregated as the table's is.
     */
    private boolean holdsRowValues(IndexColumn column) {
        TableDefinition table = base.metadata().definition();
        return table.model() != TableModel.AGGREGATE
                || (column.column() != null && !table.inKey(column.column()));
    }

    private @Nullable RexNode source(int position) {
        IndexColumn column = index.columns().get(position);
        if (column.expression() != null) {
            return sources.expression(column.expression());
        }
        OptionalInt copied =
                column.column() == null
                        ? OptionalInt.empty()
                        : base.metadata().definition().find(column.column());
        return copied.isEmpty()
                ? null
                : RexInputRef.of(copied.getAsInt(), base.node().getRowType());
    }

    /** Counting a value that is never NULL counts rows. */
    private static Optional<RexNode> comparable(AggregateWord word, @Nullable RexNode argument) {
        return Optional.ofNullable(argument)
                .map(Rexes::bare)
                .filter(value -> word != AggregateWord.COUNT || value.getType().isNullable());
    }
}
