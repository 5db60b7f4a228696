package dev.mullion.udf.aggregates;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.udf.rows.ObjectTypes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.DataType;

/** The aggregates and window functions that the module gives to Flink's own planner. */
public final class StockAggregates {
    private StockAggregates() {}

    public static Map<String, FunctionDefinition> all() {
        DataType bitmap = ObjectTypes.BITMAP;
        DataType sketch = ObjectTypes.HLL;
        DataType count = DataTypes.BIGINT();
        Map<String, FunctionDefinition> all = new HashMap<>();
        BiConsumer<String, FunctionDefinition> add =
                (names, function) ->
                        Arrays.stream(names.split(" ")).forEach(name -> all.put(name, function));
        add.accept(
                "bitmap_union orthogonal_bitmap_union",
                new SetFunction(AggregateKind.BITMAP_UNION, bitmap, bitmap));
        add.accept(
                "bitmap_union_count orthogonal_bitmap_union_count",
                new SetFunction(AggregateKind.BITMAP_UNION, count, bitmap));
        add.accept(
                "bitmap_intersect",
                new SetFunction(AggregateKind.BITMAP_INTERSECT, bitmap, bitmap));
        add.accept("group_bitmap_xor", new SetFunction(AggregateKind.BITMAP_XOR, bitmap, bitmap));
        add.accept("bitmap_agg", new SetFunction(AggregateKind.BITMAP_OF, bitmap, count));
        add.accept("bitmap_union_int", new SetFunction(AggregateKind.BITMAP_OF_BITS, count, count));
        add.accept(
                "hll_union hll_raw_agg", new SetFunction(AggregateKind.HLL_UNION, sketch, sketch));
        add.accept("hll_union_agg", new SetFunction(AggregateKind.HLL_UNION, count, sketch));
        add.accept("ndv", new DistinctEstimate());
        add.accept("orthogonal_bitmap_intersect", new TaggedBitmaps(false, bitmap));
        add.accept(
                "intersect_count orthogonal_bitmap_intersect_count",
                new TaggedBitmaps(false, count));
        add.accept("orthogonal_bitmap_expr_calculate", new TaggedBitmaps(true, bitmap));
        add.accept("orthogonal_bitmap_expr_calculate_count", new TaggedBitmaps(true, count));
        add.accept("rownumber", new RunningRank(RunningRank.Kind.ROW_NUMBER));
        add.accept("rank", new RunningRank(RunningRank.Kind.RANK));
        add.accept("denserank", new RunningRank(RunningRank.Kind.DENSE_RANK));
        add.accept("lag", new RunningLag());
        add.accept(
                "cumedist",
                new Refused(
                        0,
                        "cumeDist() needs the size of the partition, which Flink tells no user-defined function. Use CUME_DIST()."));
        add.accept(
                "lead",
                new Refused(
                        3,
                        "With a default, Flink's LEAD can turn NULL into another value, and no user-defined function sees later rows. Write CASE WHEN LEAD(1, n) OVER w IS NULL THEN default ELSE LEAD(x, n) OVER w END."));
        return all;
    }
}
