package dev.mullion.runtime.calc;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.udf.rows.BlockRow;
import dev.mullion.udf.rows.RowCollector;
import java.util.Arrays;
import org.apache.flink.api.common.functions.AbstractRichFunction;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The base of a generated class that computes columns row by row. The loop is in the generated
 * class, so that the JIT sees one callee. Results that are Java primitives come first.
 */
@SuppressWarnings("NullAway.Init") // Expressions calls prepare first.
public abstract class RowProgram extends AbstractRichFunction {
    private transient BlockRow view;
    private transient long[][] values;
    private transient boolean[] @Nullable [] nulls;
    private transient GenericRowData objects;
    private transient RowCollector collector;

    /** Computes the rows from 0 on. */
    protected abstract void run(int rows) throws Exception;

    protected final BlockRow input(int row) {
        return view.moveTo(row);
    }

    protected final void setLong(int column, int row, long value) {
        values[column][row] = value;
    }

    protected final void setNull(int column, int row) {
        boolean[] flags = nulls[column];
        if (flags == null) {
            flags = new boolean[values[column].length];
            nulls[column] = flags;
        }
        flags[row] = true;
    }

    protected final void setObject(int column, @Nullable Object value) {
        objects.setField(column, value);
    }

    protected final void addObjects() {
        collector.add(objects);
    }

    final void prepare(RowType inputType, int primitives, RowType objectType) {
        view = new BlockRow(inputType);
        values = new long[primitives][];
        nulls = new boolean[primitives][];
        objects = new GenericRowData(objectType.getFieldCount());
        collector = new RowCollector(objectType);
    }

    final Block evaluate(Block input) throws Exception {
        view.pointTo(input);
        Arrays.setAll(values, column -> new long[input.rows()]);
        Arrays.fill(nulls, null);
        run(input.rows());
        Block others = collector.build();
        Column[] columns = new Column[values.length + others.width()];
        Arrays.setAll(
                columns,
                column ->
                        column < values.length
                                ? new LongColumn(values[column], nulls[column])
                                : others.column(column - values.length));
        return new Block(input.rows(), columns);
    }
}
