package dev.mullion.cli.crash;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableScan;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/** What a query returns: the sum of {@code v} for each lane and day. */
record Sums(Map<Long, NavigableMap<Long, Long>> byLane) {
    Sums() {
        this(new TreeMap<>());
    }

    /** Reads every index of a snapshot, and fails unless all agree. */
    static Sums read(TableSnapshot snapshot) {
        Sums base = read(snapshot, snapshot.metadata().base());
        for (TableMetadata.Index index : snapshot.metadata().indexes()) {
            if (index.id() != TableMetadata.BASE_ID && !read(snapshot, index).equals(base)) {
                throw new AssertionError(
                        "%s disagrees with its base in snapshot %d"
                                .formatted(index.definition().name(), snapshot.id()));
            }
        }
        return base;
    }

    /** Some integer columns of the merged rows, in the order of a scan. */
    static List<long[]> scan(TableSnapshot snapshot, Reading reading, String... columns) {
        List<String> sources =
                snapshot.metadata().index(reading.index()).definition().columns().stream()
                        .map(IndexColumn::column)
                        .toList();
        ScanRequest request =
                ScanRequest.all(0)
                        .withColumns(List.of(columns).stream().map(sources::indexOf).toList());
        List<long[]> rows = new ArrayList<>();
        for (Split split : TableScan.plan(snapshot, reading, request).scan().splits(1)) {
            try (BlockReader reader = split.open()) {
                for (Block block = reader.next(); block != null; block = reader.next()) {
                    for (int row = 0; row < block.rows(); row++) {
                        long[] values = new long[columns.length];
                        for (int at = 0; at < values.length; at++) {
                            values[at] = ((LongColumn) block.column(at)).values()[row];
                        }
                        rows.add(values);
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return rows;
    }

    static Sums parse(String text) {
        Sums sums = new Sums();
        String[] words = text.split(" ", -1);
        for (int at = 0; at + 2 < words.length; at += 3) {
            sums.add(
                    Long.parseLong(words[at]),
                    Long.parseLong(words[at + 1]),
                    Long.parseLong(words[at + 2]));
        }
        return sums;
    }

    void add(long lane, long day, long v) {
        byLane.computeIfAbsent(lane, first -> new TreeMap<>()).merge(day, v, Long::sum);
    }

    NavigableMap<Long, Long> of(long lane) {
        return byLane.getOrDefault(lane, new TreeMap<>());
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ");
        byLane.forEach(
                (lane, days) -> days.forEach((day, sum) -> text.add(lane + " " + day + " " + sum)));
        return text.toString();
    }

    private static Sums read(TableSnapshot snapshot, TableMetadata.Index index) {
        Sums sums = new Sums();
        Reading reading = Reading.BASE.withIndex(index.definition().name());
        scan(snapshot, reading, "lane", "day", "v")
                .forEach(row -> sums.add(row[0], row[1], row[2]));
        return sums;
    }
}
