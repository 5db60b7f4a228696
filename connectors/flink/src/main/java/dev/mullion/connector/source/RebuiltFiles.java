package dev.mullion.connector.source;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.connector.JavaSerializer;
import dev.mullion.connector.ScanDescription;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.index.Rebuild;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import dev.mullion.store.table.DataFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** A rebuild as a source: reading it runs the tasks, and gives a row for each file they wrote. */
public record RebuiltFiles(List<Rebuild.Task> tasks) implements Scannable, Scan {
    /** The file that a row stands for. */
    public static DataFile file(byte[] row) {
        try {
            JavaSerializer<DataFile> serializer = new JavaSerializer<>();
            return serializer.deserialize(serializer.getVersion(), row);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public List<ColumnDefinition> columns() {
        return List.of(ColumnDefinition.of("file", SqlType.BLOB));
    }

    @Override
    public Planned plan(ScanRequest request) {
        return new Planned(this, new ScanDescription.Function("rebuild", tasks.size()));
    }

    @Override
    public long rows() {
        return tasks.stream().mapToLong(Rebuild.Task::rows).sum();
    }

    @Override
    public boolean ordered() {
        return false;
    }

    @Override
    public List<Split> splits(int workers) {
        return tasks.stream().<Split>map(task -> new Step(task, workers)).toList();
    }

    private record Step(Rebuild.Task task, int workers) implements Split {
        @Override
        public long rows() {
            return task.rows();
        }

        @Override
        public BlockReader open() throws IOException {
            List<DataFile> files = task.run(workers);
            BytesColumnBuilder rows = new BytesColumnBuilder();
            for (DataFile file : files) {
                byte[] bytes = new JavaSerializer<DataFile>().serialize(file);
                rows.append(bytes, 0, bytes.length);
            }
            Queue<Block> result = new ArrayDeque<>();
            if (!files.isEmpty()) {
                result.add(new Block(files.size(), rows.build()));
            }
            return result::poll;
        }
    }
}
