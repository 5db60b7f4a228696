package dev.mullion.sql.statement.schema;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionParser.AddPartitionsContext;
import dev.mullion.sql.grammar.MullionParser.AlterationContext;
import dev.mullion.sql.grammar.MullionParser.DropPartitionsContext;
import dev.mullion.sql.grammar.MullionParser.PartitionDefinitionContext;
import dev.mullion.sql.grammar.MullionParser.RenamePartContext;
import dev.mullion.sql.grammar.MullionParser.TruncatePartitionsContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.PartitionChoice;
import dev.mullion.sql.statement.Target;
import dev.mullion.sql.statement.definition.PartitionReader;
import dev.mullion.sql.statement.definition.TableReader;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.partition.PartitionSpec;
import dev.mullion.store.partition.Partitions;
import dev.mullion.store.table.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** The statements that add, drop, rename and empty partitions. */
public final class PartitionChanges {
    private PartitionChanges() {}

    /** All clauses are of one kind. */
    static Command alter(Target target, List<AlterationContext> clauses) {
        Partitions partitions = of(target);
        AlterationContext first = clauses.get(0);
        if (first instanceof AddPartitionsContext) {
            return add(partitions, clauses.stream().map(AddPartitionsContext.class::cast).toList());
        }
        if (first instanceof DropPartitionsContext) {
            return drop(
                    partitions, clauses.stream().map(DropPartitionsContext.class::cast).toList());
        }
        if (clauses.size() > 1) {
            throw apart(clauses.get(1));
        }
        if (first instanceof RenamePartContext rename) {
            return Command.of(() -> partitions.rename(Names.of(rename.from), Names.of(rename.to)));
        }
        return truncate(
                target,
                ((TruncatePartitionsContext) first).identifier().stream().map(Names::of).toList());
    }

    /** Empties the named partitions, or with no names the table. */
    public static Command truncate(Target target, List<String> names) {
        Table table = target.table();
        return Command.of(names.isEmpty() ? table::truncate : () -> of(target).truncate(names));
    }

    public static Partitions of(Target target) {
        var unused = target.table();
        return new Partitions(target.warehouse(), target.name());
    }

    static UserError apart(ParserRuleContext clause) {
        return Positions.error(
                clause,
                "This cannot be combined with what comes before it. Give it an ALTER TABLE of its own.");
    }

    /** What the partitions of one statement must have in common. */
    private record Addition(
            boolean ifNotExists,
            @Nullable Distribution distribution,
            Map<String, String> properties) {}

    private static Command add(Partitions partitions, List<AddPartitionsContext> clauses) {
        List<PartitionSpec> specs = new ArrayList<>();
        Set<Addition> manners = new HashSet<>();
        for (AddPartitionsContext clause : clauses) {
            PartitionChoice.refuseTemporary(clause.TEMPORARY());
            for (PartitionDefinitionContext written : clause.partitionDefinition()) {
                specs.add(PartitionReader.spec(written));
                manners.add(
                        new Addition(
                                written.ifNotExists() != null,
                                written.distribution() == null
                                        ? null
                                        : TableReader.distribution(written.distribution()),
                                PartitionReader.properties(
                                        clause.properties() == null
                                                ? written.propertyList()
                                                : clause.properties().propertyList())));
                if (manners.size() > 1) {
                    throw apart(written);
                }
            }
        }
        Addition all = manners.iterator().next();
        return Command.of(
                () ->
                        partitions.add(
                                specs, all.ifNotExists(), all.distribution(), all.properties()));
    }

    private static Command drop(Partitions partitions, List<DropPartitionsContext> clauses) {
        boolean ifExists = clauses.get(0).ifExists() != null;
        boolean force = clauses.get(0).FORCE() != null;
        List<String> names = new ArrayList<>();
        for (DropPartitionsContext clause : clauses) {
            PartitionChoice.refuseTemporary(clause.TEMPORARY());
            if (ifExists != (clause.ifExists() != null) || force != (clause.FORCE() != null)) {
                throw apart(clause);
            }
            clause.identifier().forEach(name -> names.add(Names.of(name)));
        }
        return Command.of(() -> partitions.drop(names, ifExists, force));
    }
}
