package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionParser.LateralViewContext;
import dev.mullion.sql.subquery.Generator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds {@code LATERAL VIEW explode(a) v AS c}. */
record LateralViewBuilder(QueryBuilder queries, Scope outer) {
    Relation add(Relation rows, List<LateralViewContext> views) {
        Relation all = rows;
        for (LateralViewContext view : views) {
            all = JoinBuilder.cross(all, view(view, all), Positions.of(view));
        }
        return all;
    }

    private Relation view(LateralViewContext view, Relation left) {
        SqlParserPos position = Positions.of(view.function);
        String function = Names.fold(Names.of(view.function));
        Generator generator =
                queries.resolver()
                        .functions()
                        .generator(function, view.OUTER() != null)
                        .orElseThrow(
                                () ->
                                        Positions.error(
                                                position,
                                                "Unknown table function '%s'.%s"
                                                        .formatted(
                                                                function,
                                                                Suggestions.didYouMean(
                                                                        function,
                                                                        Generator.names()))));
        ExpressionBuilder arguments = new ExpressionBuilder(queries, outer.with(left));
        List<String> labels = view.columns.stream().map(Names::of).toList();
        List<String> fields = BoundQuery.fieldsFor(labels);
        String unique =
                queries.uniqueAlias(view.table == null ? function : Names.of(view.table), position);
        List<SqlNode> named = new ArrayList<>();
        named.add(
                generator.shape(arguments.expressions(view.expression()), labels.size(), position));
        named.add(new SqlIdentifier(unique, position));
        fields.forEach(field -> named.add(new SqlIdentifier(field, position)));
        List<Column> columns =
                IntStream.range(0, labels.size())
                        .mapToObj(i -> Column.of(labels.get(i), unique, fields.get(i)))
                        .toList();
        return new Relation(
                SqlStdOperatorTable.AS.createCall(position, named),
                List.of(
                        new Relation.Table(
                                view.table == null
                                        ? FromBuilder.UNNAMED
                                        : List.of(Names.of(view.table)),
                                columns)),
                columns,
                generator.condition(
                        arguments.expressions(view.expression()),
                        left.columns().get(0).at(position),
                        columns.get(0).at(position),
                        position));
    }
}
