package dev.mullion.benchmarks;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The tables of TPC-DS that its window queries read. */
final class TpcdsData {
    private TpcdsData() {}

    static List<TpcTable> tables(double scale) {
        return Stream.of(
                        Table.DATE_DIM,
                        Table.ITEM,
                        Table.STORE,
                        Table.CALL_CENTER,
                        Table.STORE_SALES,
                        Table.STORE_RETURNS,
                        Table.CATALOG_SALES,
                        Table.CATALOG_RETURNS,
                        Table.WEB_SALES,
                        Table.WEB_RETURNS)
                .map(table -> table(table, scale))
                .toList();
    }

    private static TpcTable table(Table table, double scale) {
        Session session = Session.getDefaultSession().withScale(scale).withTable(table);
        return new TpcTable(
                table.getName(),
                Arrays.stream(table.getColumns())
                        .map(column -> Map.entry(column.getName(), type(column.getType())))
                        .toList(),
                (part, parts) ->
                        lines(table, session.withParallelism(parts).withChunkNumber(part)));
    }

    private static Stream<String> lines(Table table, Session session) {
        return StreamSupport.stream(Results.constructResults(table, session).spliterator(), false)
                .map(
                        rows ->
                                rows.get(0).stream()
                                        .map(value -> Objects.requireNonNullElse(value, ""))
                                        .collect(Collectors.joining("|")));
    }

    /** The engines pad CHAR in different ways, so all text is VARCHAR. */
    private static String type(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INT";
            case DATE, TIME -> type.getBase().name();
            case DECIMAL ->
                    "DECIMAL(%d, %d)"
                            .formatted(
                                    type.getPrecision().orElseThrow(),
                                    type.getScale().orElseThrow());
            case CHAR, VARCHAR -> "VARCHAR(" + type.getPrecision().orElseThrow() + ")";
        };
    }
}
