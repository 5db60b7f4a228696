package dev.mullion.runtime.block;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.exchange.Stage;
import dev.mullion.udf.rows.BlockRow;
import dev.mullion.udf.rows.ImmutableTypeInfo;
import dev.mullion.udf.rows.RowCollector;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.operators.TableStreamOperator;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

/** Chained operators for the borders between Flink's rows and our blocks. */
public final class BlockBorders {
    private BlockBorders() {}

    public static Transformation<Block> toBlocks(Transformation<RowData> rows, RowType type) {
        return new OneInputTransformation<>(
                rows,
                "ToBlocks",
                new ToBlocks(type),
                ImmutableTypeInfo.BLOCKS,
                rows.getParallelism(),
                false);
    }

    public static Transformation<RowData> toRows(Transformation<Block> blocks, RowType type) {
        return new OneInputTransformation<>(
                blocks,
                "ToRows",
                new ToRows(type),
                InternalTypeInfo.of(type),
                blocks.getParallelism(),
                false);
    }

    /** The same blocks, whose rows are counted for a step of EXPLAIN ANALYZE. */
    public static Transformation<Block> counted(Transformation<Block> blocks, String step) {
        StageOperator.Factory<Block, Block> counter =
                host -> Stage.of(host.rowCounter(step).andThen(host::emit), () -> {});
        return new StageOperator<>(step + ".count", counter)
                .chainedTo(blocks, "Count", ImmutableTypeInfo.BLOCKS);
    }

    @SuppressWarnings("NullAway.Init") // Flink calls open first.
    private static final class ToBlocks extends TableStreamOperator<Block>
            implements OneInputStreamOperator<RowData, Block>, BoundedOneInput {
        private final RowType type;
        private transient RowCollector rows;

        ToBlocks(RowType type) {
            this.type = type;
        }

        @Override
        public void open() throws Exception {
            super.open();
            rows = new RowCollector(type);
        }

        @Override
        public void processElement(StreamRecord<RowData> element) {
            rows.add(element.getValue());
            if (rows.isFull()) {
                output.collect(new StreamRecord<>(rows.build()));
            }
        }

        @Override
        public void endInput() {
            if (!rows.isEmpty()) {
                output.collect(new StreamRecord<>(rows.build()));
            }
        }
    }

    @SuppressWarnings("NullAway.Init") // Flink calls open first.
    private static final class ToRows extends TableStreamOperator<RowData>
            implements OneInputStreamOperator<Block, RowData> {
        private final RowType type;
        private transient BlockRow view;

        ToRows(RowType type) {
            this.type = type;
        }

        @Override
        public void open() throws Exception {
            super.open();
            view = new BlockRow(type);
        }

        @Override
        public void processElement(StreamRecord<Block> element) {
            Block block = element.getValue();
            view.pointTo(block);
            StreamRecord<RowData> record = new StreamRecord<>(view);
            for (int row = 0; row < block.rows(); row++) {
                output.collect(record.replace(view.moveTo(row)));
            }
        }
    }
}
