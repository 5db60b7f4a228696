package dev.mullion.connector.file;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.connector.sink.LoadFeed;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.load.LoadPlan;
import dev.mullion.store.load.LoadWriter;
import dev.mullion.store.load.RowProblems;
import dev.mullion.store.load.ValueText;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Feeds a load with blocks whose last three columns say where each row came from: its number, the
 * words before the number ("a.csv, line"), and what its reader found wrong with it.
 */
record Origins(List<SqlType> types) implements LoadFeed<Block> {
    /** Adds the last two columns to a block that ends with the rows' numbers. */
    static Block append(Block block, String place, RowProblems problems) {
        Column[] columns = Arrays.copyOf(block.columns(), block.width() + 2);
        BytesColumnBuilder texts = new BytesColumnBuilder();
        texts.append(place.getBytes(StandardCharsets.UTF_8));
        columns[block.width()] = texts.build().gather(new int[block.rows()]);
        for (int row = 0; !problems.isEmpty() && row < block.rows(); row++) {
            String problem = problems.get(row);
            texts.append(problem == null ? new byte[0] : problem.getBytes(StandardCharsets.UTF_8));
        }
        columns[block.width() + 1] =
                problems.isEmpty()
                        ? Columns.allNull(ColumnType.BYTES, block.rows())
                        : texts.build();
        return new Block(block.rows(), columns);
    }

    @Override
    public Input<Block> open(LoadPlan plan, LoadWriter writer) {
        return block -> {
            long[] numbers = ((LongColumn) block.column(types.size())).values();
            Column places = block.column(types.size() + 1);
            BytesColumn found = (BytesColumn) block.column(types.size() + 2);
            RowProblems problems = new RowProblems(block.rows());
            for (int row = 0; found.nulls() == null && row < block.rows(); row++) {
                if (found.length(row) > 0) {
                    problems.add(row, ValueText.of(found, row, SqlType.STRING));
                }
            }
            writer.write(
                    block,
                    problems,
                    row -> ValueText.of(places, row, SqlType.STRING) + " " + numbers[row]);
        };
    }
}
