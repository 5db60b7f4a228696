package dev.mullion.sql.routine;

import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.grammar.MullionParser.RoutineClauseContext;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The clauses between a job's table and its PROPERTIES, one of each kind at most. */
final class Clauses {
    private final Map<Class<?>, RoutineClauseContext> byKind = new LinkedHashMap<>();

    Clauses(List<String> stored) {
        replace(
                stored.stream()
                        .map(text -> SqlText.parse(text, MullionParser::singleRoutineClause))
                        .map(MullionParser.SingleRoutineClauseContext::routineClause)
                        .toList());
    }

    /** Each takes the place of any earlier one of its kind. */
    void replace(List<RoutineClauseContext> written) {
        Set<Class<?>> kinds = new HashSet<>();
        for (RoutineClauseContext clause : written) {
            if (!kinds.add(clause.getClass())) {
                throw Positions.error(clause, "This clause is given twice. Remove one.");
            }
            byKind.put(clause.getClass(), clause);
        }
    }

    <T extends RoutineClauseContext> Optional<T> find(Class<T> kind) {
        return Optional.ofNullable(byKind.get(kind)).map(kind::cast);
    }

    List<String> texts() {
        return byKind.values().stream().map(SqlText::of).toList();
    }
}
