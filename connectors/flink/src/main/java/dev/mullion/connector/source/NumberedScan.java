package dev.mullion.connector.source;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Chain;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.Split;
import dev.mullion.store.table.Claim;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads whole buckets, each by one worker, and numbers their rows in one more column. */
public record NumberedScan(Claim read, List<Bucket> buckets) implements Scan {
    /**
     * @param first the number of its first row
     * @param place where the numbers go among the columns
     */
    public record Bucket(List<Split> parts, long first, int place) implements Split {
        @Override
        public long rows() {
            return parts.stream().mapToLong(Split::rows).sum();
        }

        @Override
        public BlockReader open() {
            return new BlockReader() {
                private final BlockReader reader = new Chain(parts);
                private long next = first;

                @Override
                public @Nullable Block next() throws IOException {
                    Block block = reader.next();
                    if (block == null) {
                        return null;
                    }
                    long[] numbers = LongStream.range(next, next + block.rows()).toArray();
                    next += numbers.length;
                    List<Column> columns = new ArrayList<>(List.of(block.columns()));
                    columns.add(place, new LongColumn(numbers, null));
                    return new Block(numbers.length, columns.toArray(Column[]::new));
                }

                @Override
                public void close() throws IOException {
                    reader.close();
                }
            };
        }
    }

    @Override
    public long rows() {
        return buckets.stream().mapToLong(Split::rows).sum();
    }

    @Override
    public Optional<Claim> claim() {
        return Optional.of(read);
    }

    @Override
    public boolean ordered() {
        return false;
    }

    @Override
    public List<Split> splits(int workers) {
        return List.copyOf(buckets);
    }
}
