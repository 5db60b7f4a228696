package dev.mullion.sql.statement.file;

import dev.mullion.connector.export.Outfile;
import dev.mullion.sql.access.Access;
import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.grammar.MullionParser.OutfileContext;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.grammar.MullionParser.QueryTermContext;
import dev.mullion.sql.grammar.MullionParser.SelectTermContext;
import dev.mullion.sql.grammar.MullionParser.SetOperationContext;
import dev.mullion.sql.grammar.MullionParser.StatementContext;
import dev.mullion.sql.job.JobPlan;
import dev.mullion.sql.job.ResultColumn;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.Subtrees;
import dev.mullion.sql.planner.DialectQuery;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Answer;
import dev.mullion.sql.statement.Command;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.tree.ParseTree;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.types.logical.BigIntType;
import org.jspecify.annotations.Nullable;

/** SELECT ... INTO OUTFILE. */
public final class Export implements Command {
    private static final List<ResultColumn> DORIS_SUMMARY =
            List.of(
                    new ResultColumn("FileNumber", new BigIntType()),
                    new ResultColumn("TotalRows", new BigIntType()),
                    new ResultColumn("FileSize", new BigIntType()),
                    ResultColumn.text("URL"));

    private final PlanningContext context;
    private final ExportClauses clauses;
    private final DialectQuery query;
    private final Outfile file;

    private Export(QueryStatementContext statement, OutfileContext into, PlanningContext context) {
        Access.of(context.catalogs()).requireAdministrator("write files with INTO OUTFILE");
        if (!context.planner().getFlinkContext().isBatchMode()) {
            throw Positions.error(into, "INTO OUTFILE needs batch mode: a stream has no end.");
        }
        this.context = context;
        clauses = new ExportClauses(into);
        query = context.query(statement.query());
        file =
                new Outfile(
                        clauses.file(),
                        clauses.encoding(),
                        DialectQuery.labels(query),
                        query.getResolvedSchema());
    }

    /** Nothing, if the statement has no INTO OUTFILE. */
    public static Optional<Export> of(StatementContext statement, PlanningContext context) {
        OutfileContext into = statement instanceof QueryStatementContext query ? own(query) : null;
        for (ParseTree found : Subtrees.ofRule(statement, MullionParser.RULE_outfile)) {
            if (!found.equals(into)) {
                throw Positions.error(
                        (OutfileContext) found,
                        "INTO OUTFILE cannot stand here. Put it once, at the end of a query that is a statement by itself.");
            }
        }
        return Optional.ofNullable(into)
                .map(clause -> new Export((QueryStatementContext) statement, clause, context));
    }

    private static @Nullable OutfileContext own(QueryStatementContext statement) {
        if (statement.outfile() != null) {
            return statement.outfile();
        }
        QueryTermContext last = statement.query().queryTerm();
        while (last instanceof SetOperationContext operation) {
            last = operation.right;
        }
        return last instanceof SelectTermContext term ? term.select().outfile() : null;
    }

    @Override
    public Answer run() {
        Outfile.Written written = file.write(this::insertInto);
        if (!clauses.inDorisForm()) {
            return new Answer.Done(written.rows(), List.of());
        }
        @Nullable Object[] summary = {
            1L, written.rows(), written.bytes(), "file://" + clauses.file()
        };
        return new Answer.Rows(
                DORIS_SUMMARY, Collections.<@Nullable Object[]>singletonList(summary));
    }

    private void insertInto(ResolvedCatalogTable sink) {
        var insert = new SinkModifyOperation(ContextResolvedTable.anonymous(sink), query);
        JobPlan.of(context.planner(), List.of(insert)).run();
    }
}
