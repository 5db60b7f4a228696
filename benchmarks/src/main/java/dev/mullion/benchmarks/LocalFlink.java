package dev.mullion.benchmarks;

import java.nio.file.Path;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/** Stock Flink's default local execution, which starts a cluster for each query. */
final class LocalFlink {
    private LocalFlink() {}

    /** Takes the arena's folder and a query, and prints the query's first row. */
    @SuppressWarnings("try") // Flink declares that closing may throw anything.
    public static void main(String[] arguments) throws Exception {
        try (CloseableIterator<Row> rows =
                tables(Path.of(arguments[0])).executeSql(arguments[1]).collect()) {
            Row row = rows.next();
            System.out.println(row.getField(0) + "," + row.getField(1));
        }
        System.exit(0);
    }

    static Engine open(Path folder) {
        TableEnvironment tables = tables(folder);
        return new Engine() {
            @Override
            public void execute(String sql) throws Exception {
                tables.executeSql(sql).await();
            }

            @Override
            public Checksum query(String sql) throws Exception {
                return StockFlink.checksum(tables.executeSql(sql));
            }

            @Override
            public void close() {}
        };
    }

    private static TableEnvironment tables(Path folder) {
        return StockFlink.onPaimon(StockFlink.loopback(), folder);
    }
}
