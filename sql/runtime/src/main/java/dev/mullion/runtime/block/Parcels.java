package dev.mullion.runtime.block;

import dev.mullion.columnar.exchange.Parcel;
import dev.mullion.runtime.meter.Figure;
import dev.mullion.udf.rows.ImmutableTypeInfo;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.runtime.partitioner.CustomPartitionerWrapper;

/** Moves {@link Parcel}s over Flink's network. */
public final class Parcels {
    public static final TypeInformation<Parcel> TYPE =
            new ImmutableTypeInfo<>(Parcel.class, Parcels::write, Parcels::read);

    private static final Parcel.Kind[] KINDS = Parcel.Kind.values();

    private Parcels() {}

    /** An exchange that takes each parcel to the worker that it names. */
    public static Transformation<Parcel> delivered(Transformation<Parcel> parcels) {
        return new PartitionTransformation<>(
                parcels,
                new CustomPartitionerWrapper<Integer, Parcel>(
                        (worker, channels) -> worker, Parcel::worker));
    }

    /** Puts parcels out, and counts their bytes for a step of EXPLAIN ANALYZE. */
    public static Consumer<Parcel> sender(BlockOperator<Parcel> host, String step) {
        LongCounter bytes = host.counter(Figure.SHUFFLED_BYTES, step);
        return parcel -> {
            bytes.add(parcel.bytes().length);
            host.emit(parcel);
        };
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
