package dev.mullion.sql.parse;

import static java.util.Objects.requireNonNull;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.JoinContext;
import dev.mullion.sql.grammar.MullionParser.JoinTypeContext;
import dev.mullion.sql.join.JoinHints;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds one JOIN. */
final class JoinBuilder {
    private final QueryBuilder queries;
    private final Scope outer;
    private final JoinContext join;
    private final SqlParserPos position;
    private final JoinType type;

    JoinBuilder(QueryBuilder queries, Scope outer, JoinContext join) {
        this.queries = queries;
        this.outer = outer;
        this.join = join;
        this.position = Positions.of(join);
        this.type =
                switch (join.joinType() == null
                        ? MullionLexer.INNER
                        : join.joinType().getStart().getType()) {
                    case MullionLexer.LEFT -> JoinType.LEFT;
                    case MullionLexer.RIGHT -> JoinType.RIGHT;
                    case MullionLexer.FULL -> JoinType.FULL;
                    case MullionLexer.CROSS -> JoinType.CROSS;
                    default -> JoinType.INNER;
                };
    }

    static Relation cross(Relation left, Relation right, SqlParserPos position) {
        return join(left, JoinType.INNER, right, SqlLiteral.createBoolean(true, position));
    }

    Relation build(Relation left, Relation right) {

        if (right.lateral() != null && type.generatesNullsOnLeft()) {
            throw Positions.error(
                    join, "A LATERAL subquery cannot be the kept side of a " + type + " JOIN.");
        }
        boolean natural = join.NATURAL() != null;
        boolean conditioned = join.expression() != null || join.identifierList() != null;
        if (conditioned && (natural || type == JoinType.CROSS)) {
            throw Positions.error(
                    join,
                    (natural ? "NATURAL" : "CROSS")
                            + " JOIN takes no ON or USING. Write a plain JOIN.");
        }
        if (!conditioned && !natural) {
            if (type != JoinType.INNER && type != JoinType.CROSS) {
                throw Positions.error(join, "A " + type + " JOIN needs ON or USING.");
            }
            return join(
                    left, JoinType.INNER, right, hinted(SqlLiteral.createBoolean(true, position)));
        }
        List<Match> matches =
                commonNames(left, right).stream()
                        .map(name -> new Match(column(left, name), column(right, name)))
                        .toList();
        SqlNode condition =
                join.expression() == null
                        ? equalities(matches)
                        : new ExpressionBuilder(queries, outer.with(left.plus(right, null)))
                                .condition(join.expression());
        JoinTypeContext words = join.joinType();
        if (words != null && (words.SEMI() != null || words.ANTI() != null)) {
            return type == JoinType.LEFT
                    ? semi(left, right, condition)
                    : semi(right, left, condition);
        }
        return merge(join(left, type, right, hinted(condition)), matches);
    }

    private SqlNode hinted(SqlNode condition) {
        if (join.hint == null) {
            return condition;
        }
        String word = Names.of(join.hint);
        SqlOperator marker =
                JoinHints.marker(Names.fold(word))
                        .orElseThrow(
                                () ->
                                        Positions.error(
                                                join.hint,
                                                "Unknown join hint '"
                                                        + word
                                                        + "'. Use [broadcast] or [shuffle]."));
        // A kept table cannot be broadcast, and a RIGHT SEMI join would hint at the wrong one.
        if (type == JoinType.RIGHT && Names.fold(word).equals("broadcast")) {
            return condition;
        }
        return SqlStdOperatorTable.AND.createCall(position, condition, marker.createCall(position));
    }

    /** The two columns that USING or NATURAL pairs under one name. */
    private record Match(Column left, Column right) {}

    private List<String> commonNames(Relation left, Relation right) {
        if (join.NATURAL() == null) {
            return join.identifierList() == null ? List.of() : Names.list(join.identifierList());
        }
        return left.columns().stream()
                .map(Column::name)
                .filter(name -> right.columns().stream().anyMatch(column -> column.isNamed(name)))
                .toList();
    }

    private Column column(Relation side, String name) {
        Scope scope = Scope.EMPTY.with(side);
        return scope.own(name, position)
                .orElseThrow(() -> scope.unknownColumn(List.of(name), List.of(), position));
    }

    private SqlNode equalities(List<Match> matches) {
        return matches.isEmpty()
                ? SqlLiteral.createBoolean(true, position)
                : Nodes.balanced(
                        SqlStdOperatorTable.AND,
                        matches.stream().map(match -> call("=", match, position)).toList());
    }

    /** Lists each matched pair once, before the other columns. */
    private Relation merge(Relation joined, List<Match> matches) {
        List<Column> columns = new ArrayList<>(joined.columns());
        for (int i = 0; i < matches.size(); i++) {
            Match match = matches.get(i);
            columns.removeAll(List.of(match.left(), match.right()));
            columns.add(
                    Math.min(i, columns.size()),
                    switch (type) {
                        case RIGHT -> match.right();
                        case FULL ->
                                new Column(match.left().name(), at -> call("coalesce", match, at));
                        default -> match.left();
                    });
        }
        return joined.withColumns(columns);
    }

    private SqlNode call(String function, Match match, SqlParserPos at) {
        return queries.resolver()
                .functions()
                .call(function, at, List.of(match.left().at(at), match.right().at(at)));
    }

    private Relation semi(Relation kept, Relation probed, SqlNode condition) {
        SqlOperator marker =
                queries.resolver()
                        .functions()
                        .semiJoin(
                                join.joinType().ANTI() == null
                                        ? JoinRelType.SEMI
                                        : JoinRelType.ANTI);
        SqlNode marked =
                marker.createCall(
                        position,
                        condition,
                        kept.columns().get(0).at(position),
                        probed.columns().get(0).at(position));
        return new Relation(
                join(kept, JoinType.LEFT, probed, hinted(marked)).node(),
                kept.tables(),
                kept.columns(),
                kept.lateral());
    }

    private static Relation join(Relation left, JoinType type, Relation right, SqlNode condition) {
        SqlParserPos position = condition.getParserPosition();
        for (Relation.Table table : right.tables()) {
            if (left.tables().stream()
                    .anyMatch(
                            other ->
                                    other.path().equals(table.path())
                                            && !other.path().equals(FromBuilder.UNNAMED))) {
                throw Positions.error(
                        requireNonNull(right.node()).getParserPosition(),
                        "'" + table.name() + "' is in FROM twice. Give each its own alias.");
            }
        }
        return left.plus(
                right,
                new SqlJoin(
                        position,
                        requireNonNull(left.node()),
                        SqlLiteral.createBoolean(false, position),
                        type.symbol(position),
                        requireNonNull(right.node()),
                        JoinConditionType.ON.symbol(position),
                        right.lateral() == null
                                ? condition
                                : SqlStdOperatorTable.AND.createCall(
                                        position, right.lateral(), condition)));
    }
}
