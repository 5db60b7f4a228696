package dev.mullion.udf.rows;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** The type of a stream whose records are never changed and never kept in Flink's state. */
public final class ImmutableTypeInfo<T> extends TypeInformation<T> {
    public static final TypeInformation<Block> BLOCKS =
            new ImmutableTypeInfo<>(
                    Block.class,
                    (block, out) -> writeBytes(new BlockCodec().encode(block), out),
                    in -> new BlockCodec().decode(readBytes(in)));

    /** Writes one record. */
    public interface Writer<T> extends Serializable {
        void write(T record, DataOutputView out) throws IOException;
    }

    /** Reads one record. */
    public interface Reader<T> extends Serializable {
        T read(DataInputView in) throws IOException;
    }

    private final Class<T> type;
    private final Writer<T> writer;
    private final Reader<T> reader;

    public ImmutableTypeInfo(Class<T> type, Writer<T> writer, Reader<T> reader) {
        this.type = type;
        this.writer = writer;
        this.reader = reader;
    }

    public static void writeBytes(byte[] bytes, DataOutputView out) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    public static byte[] readBytes(DataInputView in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    @Override
    public TypeSerializer<T> createSerializer(SerializerConfig config) {
        return new Serializer<>(this);
    }

    @Override
    public Class<T> getTypeClass() {
        return type;
    }

    @Override
    public boolean isBasicType() {
        return false;
    }

    @Override
    public boolean isTupleType() {
        return false;
    }

    @Override
    public boolean isKeyType() {
        return false;
    }

    @Override
    public int getArity() {
        return 1;
    }

    @Override
    public int getTotalFields() {
        return 1;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof ImmutableTypeInfo;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ImmutableTypeInfo<?> info && info.type == type;
    }

    @Override
    public int hashCode() {
        return type.getName().hashCode();
    }

    @Override
    public String toString() {
        return type.getSimpleName();
    }

    private static final class Serializer<T> extends ImmutableSerializer<T> {
        private final ImmutableTypeInfo<T> info;

        Serializer(ImmutableTypeInfo<T> info) {
            this.info = info;
        }

        @Override
        public void serialize(T record, DataOutputView out) throws IOException {
            info.writer.write(record, out);
        }

        @Override
        public T deserialize(DataInputView in) throws IOException {
            return info.reader.read(in);
        }

        @Override
        public TypeSerializerSnapshot<T> snapshotConfiguration() {
            throw new UnsupportedOperationException(info + " is not kept in state");
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Serializer<?> serializer && serializer.info.equals(info);
        }

        @Override
        public int hashCode() {
            return info.hashCode();
        }
    }
}
