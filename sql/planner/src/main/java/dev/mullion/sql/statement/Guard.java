package dev.mullion.sql.statement;

import static dev.mullion.store.account.Privilege.ADMINISTER;
import static dev.mullion.store.account.Privilege.READ;
import static dev.mullion.store.account.Privilege.WRITE;

import dev.mullion.sql.access.Access;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.grammar.MullionParser.AccountContext;
import dev.mullion.sql.grammar.MullionParser.AlterTableContext;
import dev.mullion.sql.grammar.MullionParser.AlterUserContext;
import dev.mullion.sql.grammar.MullionParser.CancelAlterContext;
import dev.mullion.sql.grammar.MullionParser.ChangeContext;
import dev.mullion.sql.grammar.MullionParser.ClientContext;
import dev.mullion.sql.grammar.MullionParser.CommitContext;
import dev.mullion.sql.grammar.MullionParser.CompactContext;
import dev.mullion.sql.grammar.MullionParser.CreateDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.CreateMaterializedViewContext;
import dev.mullion.sql.grammar.MullionParser.CreateTableContext;
import dev.mullion.sql.grammar.MullionParser.CreateTableLikeContext;
import dev.mullion.sql.grammar.MullionParser.CreateViewContext;
import dev.mullion.sql.grammar.MullionParser.DeleteContext;
import dev.mullion.sql.grammar.MullionParser.DeleteStatementContext;
import dev.mullion.sql.grammar.MullionParser.DescribeContext;
import dev.mullion.sql.grammar.MullionParser.DropContext;
import dev.mullion.sql.grammar.MullionParser.DropDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.DropMaterializedViewContext;
import dev.mullion.sql.grammar.MullionParser.ExplainContext;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.InsertContext;
import dev.mullion.sql.grammar.MullionParser.InsertStatementContext;
import dev.mullion.sql.grammar.MullionParser.KillContext;
import dev.mullion.sql.grammar.MullionParser.LoadDataContext;
import dev.mullion.sql.grammar.MullionParser.LockContext;
import dev.mullion.sql.grammar.MullionParser.NamedRelationContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.grammar.MullionParser.RenameContext;
import dev.mullion.sql.grammar.MullionParser.ReportContext;
import dev.mullion.sql.grammar.MullionParser.SchemaContext;
import dev.mullion.sql.grammar.MullionParser.SetContext;
import dev.mullion.sql.grammar.MullionParser.SetNamesContext;
import dev.mullion.sql.grammar.MullionParser.SetPasswordContext;
import dev.mullion.sql.grammar.MullionParser.SetSettingContext;
import dev.mullion.sql.grammar.MullionParser.SetTransactionContext;
import dev.mullion.sql.grammar.MullionParser.SetUserVariableContext;
import dev.mullion.sql.grammar.MullionParser.SettingNameContext;
import dev.mullion.sql.grammar.MullionParser.ShowAlterContext;
import dev.mullion.sql.grammar.MullionParser.ShowColumnsContext;
import dev.mullion.sql.grammar.MullionParser.ShowCreateContext;
import dev.mullion.sql.grammar.MullionParser.ShowCreateDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.ShowDatabasesContext;
import dev.mullion.sql.grammar.MullionParser.ShowDynamicPartitionsContext;
import dev.mullion.sql.grammar.MullionParser.ShowGrantsContext;
import dev.mullion.sql.grammar.MullionParser.ShowInDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.ShowIndexContext;
import dev.mullion.sql.grammar.MullionParser.ShowMaterializedViewContext;
import dev.mullion.sql.grammar.MullionParser.ShowOfServerContext;
import dev.mullion.sql.grammar.MullionParser.ShowPartitionsContext;
import dev.mullion.sql.grammar.MullionParser.ShowProcessesContext;
import dev.mullion.sql.grammar.MullionParser.ShowStatusContext;
import dev.mullion.sql.grammar.MullionParser.ShowTablesContext;
import dev.mullion.sql.grammar.MullionParser.ShowVariablesContext;
import dev.mullion.sql.grammar.MullionParser.ShowWarningsContext;
import dev.mullion.sql.grammar.MullionParser.StatementContext;
import dev.mullion.sql.grammar.MullionParser.TransactionContext;
import dev.mullion.sql.grammar.MullionParser.TruncateContext;
import dev.mullion.sql.grammar.MullionParser.UnsupportedContext;
import dev.mullion.sql.grammar.MullionParser.UpdateContext;
import dev.mullion.sql.grammar.MullionParser.UpdateStatementContext;
import dev.mullion.sql.grammar.MullionParser.UseContext;
import dev.mullion.sql.grammar.MullionParser.UserNameContext;
import dev.mullion.sql.grammar.MullionParser.WordContext;
import dev.mullion.sql.grammar.MullionParserBaseVisitor;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.store.account.Login;
import dev.mullion.store.account.Privilege;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.RuleNode;
import org.antlr.v4.runtime.tree.Trees;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * The list of what an account that is no administrator may run, and of what each statement needs. A
 * statement that has no method here is refused. What a query reads is checked as its names are
 * looked up, in {@code CatalogResolver}, whatever statement holds it.
 */
final class Guard extends MullionParserBaseVisitor<Boolean> {
    private static final int MAX_WORKERS = 16;
    private static final Pattern OPTIONS_HINT =
            Pattern.compile("(?is)/\\*\\+.*\\bOPTIONS\\s*\\(.*");

    private final PlanningContext context;
    private final CatalogManager catalogs;
    private final Access access;
    private final Login user;

    private Guard(PlanningContext context, Access access, Login user) {
        this.context = context;
        this.catalogs = context.catalogs();
        this.access = access;
        this.user = user;
    }

    static void check(StatementContext statement, PlanningContext context) {
        Access access = Access.of(context.catalogs());
        access.limited().ifPresent(user -> new Guard(context, access, user).check(statement));
    }

    private void check(StatementContext statement) {
        if (!statement.accept(this)) {
            throw user.onlyAdministrator("run this statement");
        }
        String previous = "";
        for (Token token : SqlText.tokens(SqlText.of(statement.getParent())).getTokens()) {
            if (token.getChannel() == Token.DEFAULT_CHANNEL) {
                if (token.getType() == MullionLexer.LEFT_PAREN
                        && previous.equalsIgnoreCase("object_of")) {
                    throw user.onlyAdministrator("call object_of(), which names a class");
                }
                previous = token.getText().replace("`", "");
            } else if (OPTIONS_HINT.matcher(token.getText()).matches()) {
                throw user.onlyAdministrator("give an OPTIONS hint");
            }
        }
    }

    /** Reached for each statement that is not listed below. */
    @Override
    public Boolean visitChildren(RuleNode statement) {
        return false;
    }

    @Override
    public Boolean visitQueryStatement(QueryStatementContext statement) {
        return true;
    }

    @Override
    public Boolean visitInsertStatement(InsertStatementContext statement) {
        return statement.insert().accept(this);
    }

    @Override
    public Boolean visitInsert(InsertContext statement) {
        return needs(WRITE, statement.qualifiedName());
    }

    @Override
    public Boolean visitExplain(ExplainContext statement) {
        access.beginExplain();
        return statement.query() != null
                || statement.getChild(statement.getChildCount() - 1).accept(this);
    }

    @Override
    public Boolean visitChange(ChangeContext statement) {
        return statement.tableChange().accept(this);
    }

    @Override
    public Boolean visitDeleteStatement(DeleteStatementContext statement) {
        return statement.delete().accept(this);
    }

    @Override
    public Boolean visitDelete(DeleteContext statement) {
        return picksRows(new Delete(statement, context));
    }

    @Override
    public Boolean visitUpdateStatement(UpdateStatementContext statement) {
        return statement.update().accept(this);
    }

    @Override
    public Boolean visitUpdate(UpdateContext statement) {
        return picksRows(new Update(statement, context));
    }

    @Override
    public Boolean visitTruncate(TruncateContext statement) {
        return needs(WRITE, statement.qualifiedName());
    }

    @Override
    public Boolean visitCreateDatabase(CreateDatabaseContext statement) {
        return needsDatabase(ADMINISTER, Names.of(statement.word()));
    }

    @Override
    public Boolean visitDropDatabase(DropDatabaseContext statement) {
        return needsDatabase(ADMINISTER, Names.of(statement.word()));
    }

    @Override
    public Boolean visitCreateTable(CreateTableContext statement) {
        return needs(ADMINISTER, statement.qualifiedName());
    }

    @Override
    public Boolean visitCreateTableLike(CreateTableLikeContext statement) {
        return needs(ADMINISTER, statement.name) && needs(READ, statement.model);
    }

    @Override
    public Boolean visitCreateView(CreateViewContext statement) {
        return needs(ADMINISTER, statement.qualifiedName());
    }

    @Override
    public Boolean visitDrop(DropContext statement) {
        return statement.qualifiedName().stream().allMatch(name -> needs(ADMINISTER, name));
    }

    @Override
    public Boolean visitRename(RenameContext statement) {
        return statement.qualifiedName().stream().allMatch(name -> needs(ADMINISTER, name));
    }

    @Override
    public Boolean visitAlterTable(AlterTableContext statement) {
        return needs(ADMINISTER, statement.qualifiedName());
    }

    @Override
    public Boolean visitCreateMaterializedView(CreateMaterializedViewContext statement) {
        return Trees.findAllRuleNodes(statement, MullionParser.RULE_relationPrimary).stream()
                .allMatch(
                        from ->
                                from instanceof NamedRelationContext table
                                        && needs(ADMINISTER, table.qualifiedName()));
    }

    @Override
    public Boolean visitDropMaterializedView(DropMaterializedViewContext statement) {
        return needsTableOf(ADMINISTER, statement.view, statement.table);
    }

    @Override
    public Boolean visitCancelAlter(CancelAlterContext statement) {
        return needs(ADMINISTER, statement.qualifiedName());
    }

    @Override
    public Boolean visitCompact(CompactContext statement) {
        return needs(ADMINISTER, statement.qualifiedName());
    }

    @Override
    public Boolean visitUse(UseContext statement) {
        return sees(statement.catalog, statement.database);
    }

    @Override
    public Boolean visitSet(SetContext statement) {
        return statement.assignment().stream().allMatch(assignment -> assignment.accept(this));
    }

    @Override
    public Boolean visitSetNames(SetNamesContext statement) {
        return true;
    }

    @Override
    public Boolean visitSetUserVariable(SetUserVariableContext statement) {
        return true;
    }

    @Override
    public Boolean visitSetSetting(SetSettingContext statement) {
        SettingNameContext target = statement.settingName();
        String name = SetStatement.name(target);
        if (!SetStatement.isVariable(target)
                || !isHarmless(Variables.named(name), statement.expression())) {
            throw user.onlyAdministrator("set '" + name + "'");
        }
        return true;
    }

    @Override
    public Boolean visitShowDatabases(ShowDatabasesContext statement) {
        return true;
    }

    @Override
    public Boolean visitShowTables(ShowTablesContext statement) {
        return sees(statement.catalog, statement.database);
    }

    @Override
    public Boolean visitShowColumns(ShowColumnsContext statement) {
        return needs(READ, Target.of(statement.qualifiedName(), statement.word(), catalogs));
    }

    @Override
    public Boolean visitDescribe(DescribeContext statement) {
        return needs(READ, statement.qualifiedName());
    }

    @Override
    public Boolean visitShowCreate(ShowCreateContext statement) {
        return needs(READ, statement.qualifiedName());
    }

    @Override
    public Boolean visitShowCreateDatabase(ShowCreateDatabaseContext statement) {
        return sees(null, statement.word());
    }

    @Override
    public Boolean visitShowVariables(ShowVariablesContext statement) {
        return true;
    }

    @Override
    public Boolean visitShowWarnings(ShowWarningsContext statement) {
        return true;
    }

    @Override
    public Boolean visitReport(ReportContext statement) {
        return statement.tableReport().accept(this);
    }

    @Override
    public Boolean visitShowMaterializedView(ShowMaterializedViewContext statement) {
        return needsTableOf(READ, statement.view, statement.table);
    }

    @Override
    public Boolean visitShowAlter(ShowAlterContext statement) {
        return sees(null, statement.word());
    }

    @Override
    public Boolean visitShowPartitions(ShowPartitionsContext statement) {
        return needs(READ, statement.qualifiedName());
    }

    @Override
    public Boolean visitShowDynamicPartitions(ShowDynamicPartitionsContext statement) {
        return sees(null, statement.word());
    }

    @Override
    public Boolean visitSchema(SchemaContext statement) {
        return statement.schemaReport().accept(this);
    }

    @Override
    public Boolean visitShowIndex(ShowIndexContext statement) {
        return needs(READ, Target.of(statement.qualifiedName(), statement.word(), catalogs));
    }

    @Override
    public Boolean visitShowInDatabase(ShowInDatabaseContext statement) {
        return sees(null, statement.word());
    }

    @Override
    public Boolean visitShowOfServer(ShowOfServerContext statement) {
        return true;
    }

    @Override
    public Boolean visitAccount(AccountContext statement) {
        return statement.accountStatement().accept(this);
    }

    @Override
    public Boolean visitAlterUser(AlterUserContext statement) {
        return statement.userChange().stream().allMatch(change -> isSelf(change.userName()));
    }

    @Override
    public Boolean visitSetPassword(SetPasswordContext statement) {
        return isSelf(statement.userName());
    }

    @Override
    public Boolean visitShowGrants(ShowGrantsContext statement) {
        return statement.ALL() == null && isSelf(statement.userName());
    }

    @Override
    public Boolean visitClient(ClientContext statement) {
        return statement.clientStatement().accept(this);
    }

    /** The server lets a user see and end only their own connections. */
    @Override
    public Boolean visitKill(KillContext statement) {
        return true;
    }

    @Override
    public Boolean visitShowProcesses(ShowProcessesContext statement) {
        return true;
    }

    @Override
    public Boolean visitShowStatus(ShowStatusContext statement) {
        return true;
    }

    @Override
    public Boolean visitSetTransaction(SetTransactionContext statement) {
        return true;
    }

    /** Without a client, the file would be one of the server's. */
    @Override
    public Boolean visitLoadData(LoadDataContext statement) {
        return Client.current().isPresent() && needs(WRITE, statement.qualifiedName());
    }

    @Override
    public Boolean visitCommit(CommitContext statement) {
        return true;
    }

    @Override
    public Boolean visitTransaction(TransactionContext statement) {
        return true;
    }

    @Override
    public Boolean visitLock(LockContext statement) {
        return true;
    }

    @Override
    public Boolean visitUnsupported(UnsupportedContext statement) {
        return true;
    }

    private boolean needs(Privilege privilege, QualifiedNameContext table) {
        return needs(privilege, Target.of(table, catalogs));
    }

    private boolean needs(Privilege privilege, Target table) {
        access.require(privilege, table.id());
        return true;
    }

    /** The count of picked rows would tell a user who may not read what the table holds. */
    private boolean picksRows(RowChange change) {
        return needs(WRITE, change.target) && needs(READ, change.target);
    }

    private boolean needsDatabase(Privilege privilege, String database) {
        user.require(privilege, database);
        return true;
    }

    /** Without its table, a materialized view is searched for in the whole database. */
    private boolean needsTableOf(
            Privilege privilege, QualifiedNameContext view, @Nullable QualifiedNameContext table) {
        if (table != null) {
            return needs(privilege, table);
        }
        ObjectIdentifier id = Target.of(view, catalogs).id();
        access.requireCatalog(id.getCatalogName());
        return needsDatabase(privilege, id.getDatabaseName());
    }

    /** The statement itself lists only what the user may read. */
    private boolean sees(@Nullable WordContext catalog, @Nullable WordContext database) {
        access.requireCatalog(Databases.catalogName(catalogs, catalog));
        if (database != null && !user.sees(Names.of(database))) {
            throw user.denied("nothing is granted on the database '" + Names.of(database) + "'.");
        }
        return true;
    }

    private boolean isSelf(@Nullable UserNameContext name) {
        return AccountStatements.name(name, user).equals(user.name());
    }

    /**
     * Our own variables change only how statements are read. Flink's settings can name anything.
     */
    private boolean isHarmless(Variable variable, @Nullable ExpressionContext value) {
        if (variable.option().equals(CoreOptions.DEFAULT_PARALLELISM)) {
            String workers = value == null ? "" : value.getText();
            if (!workers.matches("(?i)default|\\d{1,2}")
                    || NumberUtils.toInt(workers) > MAX_WORKERS) {
                throw user.onlyAdministrator(
                        "ask for anything but 0 to " + MAX_WORKERS + " workers");
            }
            return true;
        }
        return variable.option().key().startsWith("mullion.")
                || variable.name().equals("time_zone");
    }
}
