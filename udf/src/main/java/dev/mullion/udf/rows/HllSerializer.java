package dev.mullion.udf.rows;

import dev.mullion.columnar.bitmap.Hll;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Writes a sketch as Doris does. */
public final class HllSerializer extends ObjectSerializer<Hll> {
    public static final HllSerializer INSTANCE = new HllSerializer();

    private static final long serialVersionUID = 1;

    @Override
    public void serialize(Hll value, DataOutputView out) throws IOException {
        value.write(out);
    }

    @Override
    public Hll deserialize(DataInputView in) throws IOException {
        return Hll.read(in);
    }

    @Override
    public Hll createInstance() {
        return new Hll();
    }

    @Override
    public Hll copy(Hll value) {
        return value.copy();
    }

    @Override
    public boolean isImmutableType() {
        return false;
    }

    @Override
    public TypeSerializerSnapshot<Hll> snapshotConfiguration() {
        return new Snapshot();
    }

    /** Savepoints and the text of the type name this class. */
    public static final class Snapshot extends SimpleTypeSerializerSnapshot<Hll> {
        public Snapshot() {
            super(() -> INSTANCE);
        }
    }
}
