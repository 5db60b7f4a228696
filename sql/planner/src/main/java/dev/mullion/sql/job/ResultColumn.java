package dev.mullion.sql.job;

import dev.mullion.sql.planner.DialectQuery;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.VarCharType;

/** A column of a result. Two may have the same name. */
public record ResultColumn(String name, LogicalType type) {
    /** The first column of a stream: +I, -U, +U or -D. No query's own column is this object. */
    public static final ResultColumn OP = new ResultColumn("op", new VarCharType(false, 2));

    public static ResultColumn text(String name) {
        return new ResultColumn(name, VarCharType.STRING_TYPE);
    }

    public static List<ResultColumn> of(QueryOperation query) {
        List<String> names = DialectQuery.labels(query);
        List<DataType> types = query.getResolvedSchema().getColumnDataTypes();
        return IntStream.range(0, names.size())
                .mapToObj(i -> new ResultColumn(names.get(i), types.get(i).getLogicalType()))
                .toList();
    }
}
