package dev.mullion.sql.job;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.TypeConversions;
import org.jspecify.annotations.Nullable;

/**
 * Copies Flink's rows into plain Java values: Long, BigDecimal, String, LocalDate and so on. An
 * instant becomes the session's wall-clock time.
 */
public final class RowValues implements Serializable {
    private final List<RowData.FieldGetter> getters = new ArrayList<>();
    private final List<DataStructureConverter<Object, Object>> converters = new ArrayList<>();
    private final ZoneId zone;
    private final boolean changes;

    /**
     * @param changes whether the values start with the row's kind, as {@link ResultColumn#OP}
     */
    public RowValues(RowType type, ZoneId zone, boolean changes) {
        this.changes = changes;
        this.zone = zone;
        for (LogicalType field : type.getChildren()) {
            getters.add(
                    field.is(LogicalTypeRoot.NULL)
                            ? row -> null
                            : RowData.createFieldGetter(field.copy(true), getters.size()));
            converters.add(
                    DataStructureConverters.getConverter(
                            TypeConversions.fromLogicalToDataType(field)));
        }
    }

    public void open(ClassLoader loader) {
        converters.forEach(converter -> converter.open(loader));
    }

    public @Nullable Object[] of(RowData row) {
        int first = changes ? 1 : 0;
        @Nullable Object[] values = new Object[first + getters.size()];
        if (changes) {
            values[0] = row.getRowKind().shortString();
        }
        for (int i = 0; i < getters.size(); i++) {
            Object value = converters.get(i).toExternalOrNull(getters.get(i).getFieldOrNull(row));
            values[first + i] =
                    value instanceof Instant instant
                            ? LocalDateTime.ofInstant(instant, zone)
                            : value;
        }
        return values;
    }
}
