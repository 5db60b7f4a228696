package dev.mullion.sql.statement;

import dev.mullion.sql.grammar.MullionParser.PartitionChoiceContext;
import dev.mullion.sql.grammar.MullionParser.PartitionNamesContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import java.util.List;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** The partitions that a statement names with PARTITION (...). */
public final class PartitionChoice {
    private PartitionChoice() {}

    /** None if there is no such clause. */
    public static List<String> names(@Nullable PartitionChoiceContext choice) {
        if (choice == null) {
            return List.of();
        }
        refuseTemporary(choice.TEMPORARY());
        return names(choice.partitionNames());
    }

    public static List<String> names(@Nullable PartitionNamesContext listed) {
        if (listed == null) {
            return List.of();
        }
        return listed.identifier() != null
                ? List.of(Names.of(listed.identifier()))
                : Names.list(listed.identifierList());
    }

    public static void refuseTemporary(@Nullable TerminalNode temporary) {
        if (temporary != null) {
            throw Positions.error(
                    temporary.getSymbol(),
                    "Temporary partitions are not supported. INSERT OVERWRITE ... PARTITION (p) replaces a partition's rows in one step.");
        }
    }
}
