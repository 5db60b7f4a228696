package dev.mullion.benchmarks;

import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;

/** The eight tables of TPC-H. */
final class TpchData {
    /** The standard's size. Writing it takes seconds, so smaller scales get their share. */
    private static final int TEXT_BYTES = 300 << 20;

    private final double scale;
    private final Distributions words = Distributions.getDefaultDistributions();
    private final TextPool text;

    TpchData(double scale) {
        this.scale = scale;
        text = new TextPool((int) Math.max(1 << 20, TEXT_BYTES * Math.min(1, scale)), words);
    }

    List<TpcTable> tables() {
        return TpchTable.getTables().stream().map(this::table).toList();
    }

    private TpcTable table(TpchTable<?> table) {
        return new TpcTable(
                table.getTableName(),
                table.getColumns().stream()
                        .map(column -> Map.entry(column.getColumnName(), type(column.getType())))
                        .toList(),
                (part, parts) ->
                        StreamSupport.stream(rows(table, part, parts).spliterator(), false)
                                .map(TpchEntity::toLine)
                                .map(line -> line.substring(0, line.length() - 1)));
    }

    private Iterable<? extends TpchEntity> rows(TpchTable<?> table, int part, int parts) {
        return switch (table.getTableName()) {
            case "customer" -> new CustomerGenerator(scale, part, parts, words, text);
            case "orders" -> new OrderGenerator(scale, part, parts, words, text);
            case "lineitem" -> new LineItemGenerator(scale, part, parts, words, text);
            case "part" -> new PartGenerator(scale, part, parts, words, text);
            case "partsupp" -> new PartSupplierGenerator(scale, part, parts, text);
            case "supplier" -> new SupplierGenerator(scale, part, parts, words, text);
            case "nation" -> part == 1 ? new NationGenerator(words, text) : List.of();
            default -> part == 1 ? new RegionGenerator(words, text) : List.of();
        };
    }

    /** What the generator calls a double is a decimal in the standard. */
    private static String type(TpchColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INT";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(15, 2)";
            case VARCHAR -> "VARCHAR(" + type.getPrecision().orElseThrow() + ")";
        };
    }
}
