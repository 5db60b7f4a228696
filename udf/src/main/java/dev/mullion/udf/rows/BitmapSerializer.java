package dev.mullion.udf.rows;

import dev.mullion.columnar.bitmap.Bitmap64;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Writes a bitmap as Doris does. */
public final class BitmapSerializer extends ImmutableSerializer<Bitmap64> {
    public static final BitmapSerializer INSTANCE = new BitmapSerializer();

    private static final long serialVersionUID = 1;

    @Override
    public void serialize(Bitmap64 value, DataOutputView out) throws IOException {
        value.write(out);
    }

    @Override
    public Bitmap64 deserialize(DataInputView in) throws IOException {
        return Bitmap64.read(in);
    }

    @Override
    public Bitmap64 createInstance() {
        return Bitmap64.EMPTY;
    }

    @Override
    public TypeSerializerSnapshot<Bitmap64> snapshotConfiguration() {
        return new Snapshot();
    }

    /** Savepoints and the text of the type name this class. */
    public static final class Snapshot extends SimpleTypeSerializerSnapshot<Bitmap64> {
        public Snapshot() {
            super(() -> INSTANCE);
        }
    }
}
