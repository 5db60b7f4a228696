package dev.mullion.connector.source;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.connector.ScanDescription;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The numbers from 0 up to, but not including, {@code count}, or one constant that many times. */
public record Numbers(long count, OptionalLong constant) implements Scannable {
    @Override
    public List<ColumnDefinition> columns() {
        return List.of(ColumnDefinition.of("number", SqlType.BIGINT).notNull());
    }

    @Override
    public Planned plan(ScanRequest request) {
        long rows = Math.min(count, request.limit());
        Run all =
                new Run(
                        constant.orElse(0),
                        constant.isPresent() ? 0 : 1,
                        rows,
                        request.columns().size());
        return new Planned(all, new ScanDescription.Function("numbers(" + count + ")", rows));
    }

    private record Run(long first, long step, long rows, int width) implements Scan, Split {
        @Override
        public List<Split> splits(int workers) {
            long share = Math.max(BlockReader.BLOCK_ROWS, rows / workers + 1);
            List<Split> splits = new ArrayList<>();
            for (long done = 0; done < rows; ) {
                long size = Math.min(share, rows - done);
                splits.add(new Run(first + done * step, step, size, width));
                done += size;
            }
            return splits;
        }

        @Override
        public BlockReader open() {
            return new BlockReader() {
                private long done;

                @Override
                public @Nullable Block next() {
                    long[] values = new long[(int) Math.min(BLOCK_ROWS, rows - done)];
                    for (int row = 0; row < values.length; row++) {
                        values[row] = first + (done + row) * step;
                    }
                    done += values.length;
                    Column[] columns = new Column[width];
                    Arrays.fill(columns, new LongColumn(values, null));
                    return values.length == 0 ? null : new Block(values.length, columns);
                }
            };
        }
    }
}
