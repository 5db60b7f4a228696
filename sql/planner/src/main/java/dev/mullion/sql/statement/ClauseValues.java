package dev.mullion.sql.statement;

import dev.mullion.sql.grammar.MullionParser.LoadPartitionsContext;
import dev.mullion.sql.grammar.MullionParser.LoadSeparatorContext;
import dev.mullion.sql.statement.file.TextClauses;
import java.util.List;

/** Reads the clauses that a Routine Load shares with other statements. */
public final class ClauseValues {
    private ClauseValues() {}

    public static String separator(LoadSeparatorContext clause) {
        return TextClauses.text(clause.getStop());
    }

    public static List<String> partitions(LoadPartitionsContext clause) {
        return PartitionChoice.names(clause.partitionChoice());
    }
}
