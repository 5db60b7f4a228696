package dev.mullion.connector.sink;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Int128;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.text.TimeText;
import dev.mullion.connector.FlinkTypes;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.load.LoadPlan;
import dev.mullion.store.load.LoadWriter;
import dev.mullion.udf.rows.RowCollector;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

/** Feeds a load with some of the fields of Flink's rows. */
public final class RowFeed implements Feed<RowData> {
    private final RowType type;
    private final List<Integer> fields;
    private final List<SqlType> types;

    public RowFeed(RowType type, List<Integer> fields) {
        this.type = type;
        this.fields = fields;
        types = fields.stream().map(type::getTypeAt).map(FlinkTypes::toSql).toList();
    }

    public SinkV2Provider provider(LoadPlan plan) {
        return SinkV2Provider.of(new LoadSink<>(plan, this));
    }

    @Override
    public List<SqlType> types() {
        return types;
    }

    @Override
    public Input<RowData> open(LoadPlan plan, LoadWriter writer) {
        RowCollector rows = new RowCollector(type);
        return new Input<>() {
            @Override
            public void add(RowData row) throws IOException {
                rows.add(row);
                if (rows.isFull()) {
                    flush();
                }
            }

            @Override
            public void flush() throws IOException {
                if (!rows.isEmpty()) {
                    writer.write(input(rows.build(), plan.options().zone()));
                }
            }
        };
    }

    private Block input(Block block, ZoneId zone) {
        Column[] columns = new Column[fields.size()];
        for (int index = 0; index < columns.length; index++) {
            Column column = block.column(fields.get(index));
            LogicalType field = type.getTypeAt(fields.get(index));
            if (field.is(LogicalTypeFamily.TIMESTAMP) && column instanceof BytesColumn nanos) {
                column = toMicros(nanos);
            }
            if (field.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)) {
                column = onWallClock((LongColumn) column, zone);
            }
            columns[index] = column;
        }
        return new Block(block.rows(), columns);
    }

    private static Column toMicros(BytesColumn nanos) {
        long[] micros = new long[nanos.size()];
        for (int row = 0; row < micros.length; row++) {
            if (!nanos.isNull(row)) {
                BigDecimal exact = new BigDecimal(Int128.read(nanos.data(), nanos.start(row)), 3);
                micros[row] = exact.setScale(0, RoundingMode.HALF_UP).longValueExact();
            }
        }
        return new LongColumn(micros, nanos.nulls());
    }

    private static Column onWallClock(LongColumn instants, ZoneId zone) {
        return new LongColumn(
                Arrays.stream(instants.values()).map(at -> TimeText.inZone(at, zone)).toArray(),
                instants.nulls());
    }
}
