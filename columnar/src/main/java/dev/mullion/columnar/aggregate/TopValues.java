package dev.mullion.columnar.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.sort.BlockSorter;
import dev.mullion.columnar.sort.SortKey;
import java.util.Arrays;
import java.util.List;

/**
 * {@code topn}: a JSON object of the most frequent texts and their exact counts. Among texts that
 * are as frequent, the greater comes first, as in Doris.
 */
public record TopValues(int limit) implements Aggregation {
    private static final List<ColumnType> TEXT = List.of(ColumnType.BYTES);
    private static final List<SortKey> MOST_FREQUENT =
            List.of(
                    new SortKey(1, ColumnType.INTEGER, true, true),
                    new SortKey(0, ColumnType.BYTES, true, true));

    @Override
    public Accumulator accumulator(List<ColumnType> arguments) {
        BlockSorter sorter = new BlockSorter();
        return new RowSlots(List.of(ColumnType.BYTES, ColumnType.INTEGER), true) {
            @Override
            public void add(int[] targets, Block texts) {
                long[] ones = new long[texts.rows()];
                Arrays.fill(ones, 1);
                super.add(
                        targets,
                        new Block(ones.length, texts.column(0), new LongColumn(ones, null)));
            }

            @Override
            Block compact(Block rows) {
                int[] numbers = numbered(rows, TEXT);
                Column texts = rows.column(0).gather(firstRows(numbers));
                long[] counts = new long[texts.size()];
                for (int row = 0; row < numbers.length; row++) {
                    counts[numbers[row]] += ((LongColumn) rows.column(1)).values()[row];
                }
                return new Block(counts.length, texts, new LongColumn(counts, null));
            }

            @Override
            public Column finish() {
                return bytesOf(
                        state -> {
                            Block rows = rowsOf(state);
                            int[] order = sorter.sort(rows, List.of(), MOST_FREQUENT).rows();
                            return json(rows.gather(order, 0, Math.min(limit, order.length)));
                        });
            }
        };
    }

    private static byte[] json(Block rows) {
        BytesColumn texts = (BytesColumn) rows.column(0);
        StringBuilder json = new StringBuilder("{");
        for (int row = 0; row < rows.rows(); row++) {
            json.append(row == 0 ? "\"" : ",\"");
            new String(texts.data(), texts.start(row), texts.length(row), UTF_8)
                    .chars()
                    .forEach(unit -> json.append(escaped((char) unit)));
            json.append("\":").append(((LongColumn) rows.column(1)).values()[row]);
        }
        return json.append('}').toString().getBytes(UTF_8);
    }

    private static String escaped(char unit) {
        int shortForm = "\"\\\b\f\n\r\t".indexOf(unit);
        if (shortForm >= 0) {
            return "\\" + "\"\\bfnrt".charAt(shortForm);
        }
        return unit < ' ' ? String.format("\\u%04X", (int) unit) : String.valueOf(unit);
    }

    @Override
    public String toString() {
        return "TOPN[" + limit + "]";
    }
}
