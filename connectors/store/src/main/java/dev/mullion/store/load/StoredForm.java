package dev.mullion.store.load;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a load's input into the table's stored columns, with defaults for those it leaves out. */
final class StoredForm {
    private final LoadPlan plan;
    private final List<ColumnDefinition> columns;
    private final List<Conversion> conversions = new ArrayList<>();
    private final SharedStrings strings;

    /** One row for each column that the input leaves out; null for the others. */
    private final @Nullable Column[] defaults;

    StoredForm(LoadPlan plan, List<SqlType> inputTypes) {
        this.plan = plan;
        for (ColumnDefinition target : plan.targetColumns()) {
            conversions.add(
                    new Conversion(
                            inputTypes.get(conversions.size()), target, plan.options().zone()));
        }
        columns = plan.table().definition().storedColumns();
        strings = new SharedStrings(columns);
        defaults = new Column[columns.size()];
        setTime(plan.startTime());
    }

    /** Sets what CURRENT_TIMESTAMP stands for. */
    void setTime(Instant now) {
        for (int position = 0; position < defaults.length; position++) {
            if (!plan.targets().contains(position)) {
                defaults[position] =
                        Defaults.value(columns.get(position), now, plan.options().zone());
            }
        }
        if (plan.kind() == LoadPlan.Kind.DELETE) {
            defaults[plan.table().definition().storedPosition(TableDefinition.DELETE_SIGN)] =
                    new LongColumn(new long[] {1}, null);
        }
    }

    Block of(Block input, RowProblems problems) {
        Column[] stored = new Column[defaults.length];
        for (int index = 0; index < conversions.size(); index++) {
            stored[plan.targets().get(index)] =
                    conversions.get(index).convert(input.column(index), problems);
        }
        for (int position = 0; position < stored.length; position++) {
            Column value = defaults[position];
            if (value != null) {
                stored[position] = value.gather(new int[input.rows()]);
            }
        }
        return strings.share(new Block(input.rows(), stored));
    }
}
