package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import java.io.ByteArrayOutputStream;
import java.util.List;

/**
 * {@code group_concat}. The arguments are a text, the separator that goes before it, and a key by
 * whose bytes the texts are ordered. Another before the key, if given, stands for the text in
 * finding repeats.
 */
public record Concatenation(boolean dropsRepeats) implements Aggregation {

    @Override
    public Accumulator accumulator(List<ColumnType> arguments) {

        int[] identity = {arguments.size() > 3 ? 2 : 0};
        return new RowSlots(arguments, dropsRepeats) {
            @Override
            public Column finish() {
                return bytesOf(
                        state -> {
                            Block ordered = byLastColumn(rowsOf(state));
                            return join(
                                    dropsRepeats
                                            ? ordered.gather(
                                                    firstRows(
                                                            numbered(
                                                                    ordered.project(identity),
                                                                    List.of(ColumnType.BYTES))))
                                            : ordered);
                        });
            }
        };
    }

    private static byte[] join(Block rows) {
        BytesColumn texts = (BytesColumn) rows.column(0);
        BytesColumn separators = (BytesColumn) rows.column(1);
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (int row = 0; row < rows.rows(); row++) {
            joined.write(
                    separators.data(),
                    separators.start(row),
                    row == 0 ? 0 : separators.length(row));
            joined.write(texts.data(), texts.start(row), texts.length(row));
        }
        return joined.toByteArray();
    }

    @Override
    public boolean ignoresRepeats() {
        return dropsRepeats;
    }

    @Override
    public boolean isOrdered() {
        return true;
    }

    @Override
    public String toString() {
        return dropsRepeats ? "GROUP_CONCAT_DISTINCT" : "GROUP_CONCAT";
    }
}
