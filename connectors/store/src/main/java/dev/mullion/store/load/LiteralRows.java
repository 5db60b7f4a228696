package dev.mullion.store.load;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.bitmap.Hll;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Writes the constants of an INSERT ... VALUES. */
final class LiteralRows {
    private static final int CELLS_AT_ONCE = 1 << 15;

    private LiteralRows() {}

    static LoadPart write(
            LoadPlan plan,
            Iterable<? extends List<? extends @Nullable Object>> rows,
            ObjLongConsumer<List<?>> check) {
        List<SqlType> types = plan.targetColumns().stream().map(ColumnDefinition::type).toList();
        try (LoadWriter writer = new LoadWriter(plan, types, 0, LoadWriter.defaultMemory(1))) {
            List<List<? extends @Nullable Object>> some = new ArrayList<>();
            long before = 0;
            for (var rest = rows.iterator(); rest.hasNext(); ) {
                var next = rest.next();
                some.add(next);
                check.accept(next, before + some.size());
                if (some.size() * types.size() >= CELLS_AT_ONCE || !rest.hasNext()) {
                    RowProblems problems = new RowProblems(some.size());
                    long first = before + 1;
                    writer.write(
                            block(plan, some, problems), problems, row -> "Row " + (first + row));
                    before += some.size();
                    some.clear();
                }
            }
            return writer.finishPart();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Block block(
            LoadPlan plan, List<List<? extends @Nullable Object>> rows, RowProblems problems) {
        List<ColumnDefinition> targets = plan.targetColumns();
        Column[] columns = new Column[targets.size()];
        for (int index = 0; index < columns.length; index++) {
            ColumnDefinition target = targets.get(index);
            ColumnFiller filler = new ColumnFiller(target.type(), plan.options().zone());
            for (int row = 0; row < rows.size(); row++) {
                Object value = rows.get(row).get(index);
                if (value == Load.DEFAULT && target.type().holdsSets()) {
                    filler.addEmptySet();
                    continue;
                }
                if (value == Load.DEFAULT) {
                    value = Defaults.text(target, plan.startTime(), plan.options().zone());
                }
                String problem = add(encoded(value, target), filler);
                if (problem != null) {
                    problems.add(row, target.name(), show(Objects.requireNonNull(value)), problem);
                }
            }
            columns[index] = filler.build();
        }
        return new Block(rows.size(), columns);
    }

    private static @Nullable Object encoded(@Nullable Object value, ColumnDefinition column) {
        SqlType type = column.type();
        if (value instanceof Bitmap64 bitmap && type.equals(SqlType.BITMAP)) {
            return bitmap.toBytes();
        }
        if (value instanceof Hll sketch && type.equals(SqlType.HLL)) {
            return sketch.toBytes();
        }
        if (value instanceof Bitmap64 || value instanceof Hll) {
            throw Conversion.cannotTake(
                    column, value instanceof Hll ? SqlType.HLL : SqlType.BITMAP);
        }
        return value;
    }

    private static @Nullable String add(@Nullable Object value, ColumnFiller filler) {
        if (value == null) {
            filler.addNull();
            return null;
        } else if (value instanceof byte[] bytes) {
            return filler.addBinary(bytes, 0, bytes.length);
        } else if (value instanceof Boolean flag) {
            return filler.addInteger(flag ? 1 : 0);
        } else if (value instanceof BigDecimal number) {
            return filler.addDecimal(number);
        } else if (value instanceof Double || value instanceof Float) {
            return filler.addDouble(((Number) value).doubleValue());
        }
        return filler.addText(value.toString());
    }

    private static String show(Object value) {
        return value instanceof byte[] bytes
                ? ValueText.hex(bytes, 0, bytes.length)
                : value.toString();
    }
}
