package dev.mullion.runtime.window;

import dev.mullion.columnar.exchange.Parcel;
import dev.mullion.udf.rows.ImmutableTypeInfo;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.runtime.partitioner.CustomPartitionerWrapper;

/** Moves {@link Parcel}s over Flink's network. */
final class Parcels {
    static final TypeInformation<Parcel> TYPE =
            new ImmutableTypeInfo<>(Parcel.class, Parcels::write, Parcels::read);

    private static final Parcel.Kind[] KINDS = Parcel.Kind.values();

    private Parcels() {}

    /** An exchange that takes each parcel to the worker that it names. */
    static Transformation<Parcel> delivered(Transformation<Parcel> parcels) {
        return new PartitionTransformation<>(
                parcels,
                new CustomPartitionerWrapper<Integer, Parcel>(
                        (worker, channels) -> worker, Parcel::worker));
    }

    @SuppressWarnings("EnumOrdinal") // Both ends run the same code, and nothing is stored.
    private static void write(Parcel parcel, DataOutputView out) throws IOException {
        out.writeInt(parcel.worker());
        out.writeByte(parcel.kind().ordinal());
        out.writeInt(parcel.slot());
        out.writeInt(parcel.partition());
        out.writeInt(parcel.weight());
        ImmutableTypeInfo.writeBytes(parcel.bytes(), out);
    }

    private static Parcel read(DataInputView in) throws IOException {
        return new Parcel(
                in.readInt(),
                KINDS[in.readByte()],
                in.readInt(),
                in.readInt(),
                in.readInt(),
                ImmutableTypeInfo.readBytes(in));
    }
}
