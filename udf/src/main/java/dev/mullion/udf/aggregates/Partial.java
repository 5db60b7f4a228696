package dev.mullion.udf.aggregates;

import dev.mullion.columnar.aggregate.Accumulator;
import dev.mullion.columnar.aggregate.Aggregation;
import dev.mullion.columnar.aggregate.PackedRows;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.udf.rows.ImmutableTypeInfo;
import dev.mullion.udf.rows.ObjectSerializer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.StringValue;
import org.jspecify.annotations.Nullable;

/** A Flink accumulator that is one slot of an {@link Accumulator}, saved only when it must move. */
public final class Partial {
    static final DataType TYPE = DataTypes.RAW(Partial.class, new Serializer());

    private @Nullable Accumulator open;
    private @Nullable Block saved;

    /** What a function learnt from its arguments, and needs in order to finish. */
    String setting = "";

    /** For a {@link RetractableFunction}: how often the group has each packed row of arguments. */
    private @Nullable Map<ByteBuffer, Long> rows;

    /** Whether the slot must be made again from those rows. */
    private boolean stale;

    Map<ByteBuffer, Long> rows() {
        if (rows == null) {
            rows = new LinkedHashMap<>();
        }
        return rows;
    }

    boolean isStale() {
        return stale;
    }

    void makeStale() {
        stale = true;
        open = null;
        saved = null;
    }

    void clearStale() {
        stale = false;
    }

    boolean isEmpty() {
        return open == null && saved == null;
    }

    Accumulator open(Aggregation aggregation, List<ColumnType> arguments) {
        if (open == null) {
            open = aggregation.accumulator(arguments);
            if (saved == null) {
                open.reset(1);
            } else {
                open.restore(saved);
            }
            saved = null;
        }
        return open;
    }

    private @Nullable Block save() {
        return open == null ? saved : open.save();
    }

    /**
     * Writes the setting, whether each saved column holds longs, the one row, and the counted rows.
     */
    private static final class Serializer extends ObjectSerializer<Partial> {
        private static final long serialVersionUID = 1;

        @Override
        public void serialize(Partial partial, DataOutputView out) throws IOException {
            Block saved = partial.save();
            StringValue.writeString(partial.setting, out);
            out.writeByte(saved == null ? 0 : saved.width());
            if (saved != null) {
                for (Column column : saved.columns()) {
                    out.writeBoolean(column instanceof LongColumn);
                }
                ImmutableTypeInfo.writeBytes(PackedRows.pack(saved), out);
            }
            Map<ByteBuffer, Long> rows = Objects.requireNonNullElse(partial.rows, Map.of());
            out.writeBoolean(partial.stale);
            out.writeInt(rows.size());
            for (Map.Entry<ByteBuffer, Long> row : rows.entrySet()) {
                ImmutableTypeInfo.writeBytes(row.getKey().array(), out);
                out.writeLong(row.getValue());
            }
        }

        @Override
        public Partial deserialize(DataInputView in) throws IOException {
            Partial partial = new Partial();
            partial.setting = StringValue.readString(in);
            List<ColumnType> types = new ArrayList<>();
            for (int left = in.readByte(); left > 0; left--) {
                types.add(in.readBoolean() ? ColumnType.INTEGER : ColumnType.BYTES);
            }
            if (!types.isEmpty()) {
                byte[] row = ImmutableTypeInfo.readBytes(in);
                partial.saved = PackedRows.unpack(row, 0, row.length, types);
            }
            partial.stale = in.readBoolean();
            for (int left = in.readInt(); left > 0; left--) {
                partial.rows().put(ByteBuffer.wrap(ImmutableTypeInfo.readBytes(in)), in.readLong());
            }
            return partial;
        }

        @Override
        public Partial copy(Partial partial) {
            Partial copy = new Partial();
            copy.setting = partial.setting;
            copy.saved = partial.save();
            copy.stale = partial.stale;
            copy.rows = partial.rows == null ? null : new LinkedHashMap<>(partial.rows);
            return copy;
        }

        @Override
        public Partial createInstance() {
            return new Partial();
        }

        @Override
        public boolean isImmutableType() {
            return false;
        }

        @Override
        public TypeSerializerSnapshot<Partial> snapshotConfiguration() {
            return new Snapshot();
        }
    }

    /** Savepoints and the text of the type name this class. */
    public static final class Snapshot extends SimpleTypeSerializerSnapshot<Partial> {
        public Snapshot() {
            super(Serializer::new);
        }
    }
}
