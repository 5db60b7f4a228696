package dev.mullion.sql.statement.definition;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.parse.Positions;
import java.util.List;
import org.antlr.v4.runtime.Token;

/**
 * MySQL's constraints, which nothing enforces. They are refused unless the session has turned their
 * checks off, as a dump does.
 */
public record Constraints(boolean uniqueChecks, boolean foreignKeyChecks) {
    /**
     * @param kind the constraint's first word
     */
    void admit(Token kind, List<String> warnings) {
        switch (kind.getType()) {
            case MullionLexer.CHECK ->
                    throw Positions.error(
                            kind, "CHECK is not supported, and would not be enforced. Remove it.");
            case MullionLexer.FOREIGN, MullionLexer.REFERENCES -> {
                if (foreignKeyChecks) {
                    throw Positions.error(
                            kind,
                            "FOREIGN KEY is not supported, and would not be enforced. Remove it, or SET foreign_key_checks = 0.");
                }
                warnings.add("FOREIGN KEY is not kept or enforced.");
            }
            case MullionLexer.AUTO_INCREMENT -> {
                if (uniqueChecks) {
                    throw Positions.error(
                            kind,
                            "AUTO_INCREMENT is not supported. Remove it and give the values, for example with row_number().");
                }
                warnings.add("AUTO_INCREMENT is not kept: each row must give the value.");
            }
            default -> {
                if (uniqueChecks) {
                    throw Positions.error(
                            kind,
                            keyName(kind)
                                    + " is not supported: nothing would refuse a row with an equal key."
                                    + " To keep the latest row of each key, write UNIQUE KEY (...) after the column list."
                                    + " To keep every row, remove it, or SET unique_checks = 0 to have it ignored.");
                }
                warnings.add(keyName(kind) + " is not kept: the table takes rows with equal keys.");
            }
        }
    }

    private static String keyName(Token kind) {
        return kind.getType() == MullionLexer.UNIQUE ? "A UNIQUE constraint" : "PRIMARY KEY";
    }
}
