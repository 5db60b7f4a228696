package dev.mullion.store.parquet;

import dev.mullion.store.definition.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.paimon.shade.org.apache.parquet.format.ConvertedType;
import org.apache.paimon.shade.org.apache.parquet.format.FileMetaData;
import org.apache.paimon.shade.org.apache.parquet.format.KeyValue;
import org.apache.paimon.shade.org.apache.parquet.format.LogicalType;
import org.apache.paimon.shade.org.apache.parquet.format.MilliSeconds;
import org.apache.paimon.shade.org.apache.parquet.format.SchemaElement;
import org.apache.paimon.shade.org.apache.parquet.format.TimeType;
import org.apache.paimon.shade.org.apache.parquet.format.TimeUnit;
import org.apache.paimon.shade.org.apache.parquet.format.Type;

/**
 * The types of an exported file, which has no table to give them. What Parquet cannot say, such as
 * that bytes are a bitmap, is noted in the footer.
 */
final class ExactTypes {
    private static final String NOTE = "mullion.type.";

    private ExactTypes() {}

    /** Narrows a column that is described by the widest type of its family. */
    static void narrow(SchemaElement element, SqlType type) {
        switch (type.kind()) {
            case BOOLEAN -> element.setType(Type.BOOLEAN);
            case TINYINT -> element.setType(Type.INT32).setConverted_type(ConvertedType.INT_8);
            case SMALLINT -> element.setType(Type.INT32).setConverted_type(ConvertedType.INT_16);
            case INT -> element.setType(Type.INT32);
            case FLOAT -> element.setType(Type.FLOAT);
            case DECIMAL -> element.setPrecision(type.size());
            case TIME ->
                    element.setType(Type.INT32)
                            .setLogicalType(
                                    LogicalType.TIME(
                                            new TimeType(
                                                    false, TimeUnit.MILLIS(new MilliSeconds()))));
            default -> {}
        }
    }

    static List<KeyValue> notes(List<ParquetField> fields) {
        return fields.stream()
                .filter(field -> noted().contains(field.type()))
                .map(field -> note(field.name(), field.type()))
                .toList();
    }

    /** Another program may have changed the values and kept the notes, so only ours count. */
    static Meaning refine(Meaning meaning, String column, FileMetaData footer) {
        List<KeyValue> notes =
                Objects.requireNonNullElse(footer.getKey_value_metadata(), List.of());
        if (notes.size() > 1 && ParquetWriter.CREATED_BY.equals(footer.getCreated_by())) {
            for (SqlType type : noted()) {
                if (type.columnType().equals(meaning.type().columnType())
                        && notes.contains(note(column, type))) {
                    return new Meaning(type, meaning.convert(), meaning.ordered());
                }
            }
        }
        return meaning;
    }

    private static KeyValue note(String column, SqlType type) {
        return new KeyValue(NOTE + column).setValue(type.toString());
    }

    private static List<SqlType> noted() {
        List<SqlType> types = new ArrayList<>(List.of(SqlType.BITMAP, SqlType.HLL));
        for (int digits = 0; digits < SqlType.MAX_DATETIME_PRECISION; digits++) {
            types.add(SqlType.datetime(digits));
        }
        for (int digits = 0; digits < SqlType.MAX_TIME_PRECISION; digits++) {
            types.add(SqlType.time(digits));
        }
        return types;
    }
}
