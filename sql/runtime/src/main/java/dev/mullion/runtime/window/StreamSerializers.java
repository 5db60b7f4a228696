package dev.mullion.runtime.window;

import static dev.mullion.udf.rows.ImmutableTypeInfo.readBytes;
import static dev.mullion.udf.rows.ImmutableTypeInfo.writeBytes;

import dev.mullion.columnar.stream.Bundle;
import dev.mullion.columnar.stream.Held;
import dev.mullion.columnar.stream.PartitionKey;
import dev.mullion.udf.rows.ImmutableSerializer;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** How a streaming window's records are written. Savepoints hold these bytes and class names. */
public final class StreamSerializers {

    private StreamSerializers() {}

    static final class Bundles extends ImmutableSerializer<Bundle> {
        private static final long serialVersionUID = 1;

        static void write(Bundle bundle, DataOutputView out) throws IOException {
            out.writeInt(bundle.bin());
            out.writeLong(bundle.first());
            out.writeInt(bundle.rows());
            out.writeInt(bundle.weight());
            writeBytes(bundle.bytes(), out);
        }

        static Bundle read(DataInputView in) throws IOException {
            return new Bundle(
                    in.readInt(), in.readLong(), in.readInt(), in.readInt(), readBytes(in));
        }

        @Override
        public void serialize(Bundle bundle, DataOutputView out) throws IOException {
            write(bundle, out);
        }

        @Override
        public Bundle deserialize(DataInputView in) throws IOException {
            return read(in);
        }

        @Override
        public TypeSerializerSnapshot<Bundle> snapshotConfiguration() {
            return new BundlesSnapshot();
        }
    }

    static final class Keys extends ImmutableSerializer<PartitionKey> {
        private static final long serialVersionUID = 1;

        @Override
        public void serialize(PartitionKey key, DataOutputView out) throws IOException {
            out.writeByte(key.bin());
            writeBytes(key.bytes(), out);
        }

        @Override
        public PartitionKey deserialize(DataInputView in) throws IOException {
            return new PartitionKey(in.readUnsignedByte(), readBytes(in));
        }

        @Override
        public TypeSerializerSnapshot<PartitionKey> snapshotConfiguration() {
            return new KeysSnapshot();
        }
    }

    static final class Partitions extends ImmutableSerializer<Held> {
        private static final long serialVersionUID = 1;

        @Override
        public void serialize(Held held, DataOutputView out) throws IOException {
            out.writeInt(held.pastRows());
            writeBytes(held.past(), out);
            out.writeInt(held.waitingRows());
            writeBytes(held.waiting(), out);
            writeBytes(held.carried(), out);
            out.writeLong(held.waitingSince());
            out.writeLong(held.wakeTime());
        }

        @Override
        public Held deserialize(DataInputView in) throws IOException {
            return new Held(
                    in.readInt(),
                    readBytes(in),
                    in.readInt(),
                    readBytes(in),
                    readBytes(in),
                    in.readLong(),
                    in.readLong());
        }

        @Override
        public TypeSerializerSnapshot<Held> snapshotConfiguration() {
            return new PartitionsSnapshot();
        }
    }

    public static final class BundlesSnapshot extends SimpleTypeSerializerSnapshot<Bundle> {
        public BundlesSnapshot() {
            super(Bundles::new);
        }
    }

    public static final class KeysSnapshot extends SimpleTypeSerializerSnapshot<PartitionKey> {
        public KeysSnapshot() {
            super(Keys::new);
        }
    }

    public static final class PartitionsSnapshot extends SimpleTypeSerializerSnapshot<Held> {
        public PartitionsSnapshot() {
            super(Partitions::new);
        }
    }
}
