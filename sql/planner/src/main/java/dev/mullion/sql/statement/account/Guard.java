package dev.mullion.sql.statement.account;

import static dev.mullion.store.account.Privilege.ADMINISTER;
import static dev.mullion.store.account.Privilege.READ;
import static dev.mullion.store.account.Privilege.WRITE;

import dev.mullion.sql.access.Access;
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
import dev.mullion.sql.grammar.MullionParser.InsertContext;
import dev.mullion.sql.grammar.MullionParser.InsertStatementContext;
import dev.mullion.sql.grammar.MullionParser.KillContext;
import dev.mullion.sql.grammar.MullionParser.LoadDataContext;
import dev.mullion.sql.grammar.MullionParser.LockContext;
import dev.mullion.sql.grammar.MullionParser.NamedRelationContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.grammar.MullionParser.RenameContext;
import dev.mullion.sql.grammar.MullionParser.ReportContext;
import dev.mullion.sql.grammar.MullionParser.RoutineContext;
import dev.mullion.sql.grammar.MullionParser.SchemaContext;
import dev.mullion.sql.grammar.MullionParser.SetContext;
import dev.mullion.sql.grammar.MullionParser.SetNamesContext;
import dev.mullion.sql.grammar.MullionParser.SetPasswordContext;
import dev.mullion.sql.grammar.MullionParser.SetSettingContext;
import dev.mullion.sql.grammar.MullionParser.SetTransactionContext;
import dev.mullion.sql.grammar.MullionParser.SetUserVariableContext;
import dev.mullion.sql.grammar.MullionParser.ShowAlterContext;
import dev.mullion.sql.grammar.MullionParser.ShowColumnsContext;
import dev.mullion.sql.grammar.MullionParser.ShowCreateContext;
import dev.mullion.sql.grammar.MullionParser.ShowCreateDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.ShowDataContext;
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
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Subtrees;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Client;
import dev.mullion.sql.statement.Databases;
import dev.mullion.sql.statement.Target;
import dev.mullion.sql.statement.write.Delete;
import dev.mullion.sql.statement.write.RowChange;
import dev.mullion.sql.statement.write.Update;
import dev.mullion.store.account.Login;
import dev.mullion.store.account.Privilege;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * The list of what an account that is no administrator may run, and of what each statement needs. A
 * statement that is not listed here is refused. What a query reads is checked as its names are
 * looked up, in {@code CatalogResolver}, whatever statement holds it.
 */
public final class Guard {

    private final PlanningContext context;
    private final CatalogManager catalogs;
    private final Access access;
    private final Login user;
    private final Escapes escapes;

    /** By the class of its node. A condition that knows what is missing throws. */
    private final Map<Class<?>, Predicate<ParserRuleContext>> allowed = new HashMap<>();

    private Guard(PlanningContext context, Access access, Login user) {
        this.context = context;
        this.catalogs = context.catalogs();
        this.access = access;
        this.user = user;
        this.escapes = new Escapes(user);
        allowReads();
        allowWrites();
        allowDefinitions();
        allowOwnSession();
    }

    public static void check(StatementContext statement, PlanningContext context) {
        Access access = Access.of(context.catalogs());
        access.limited().ifPresent(user -> new Guard(context, access, user).check(statement));
    }

    private void check(StatementContext statement) {
        if (!allows(statement)) {
            throw user.onlyAdministrator("run this statement");
        }
        escapes.refuseIn(statement);
    }

    private boolean allows(ParserRuleContext node) {
        return allowed.getOrDefault(node.getClass(), unlisted -> false).test(node);
    }

    private <T extends ParserRuleContext> void allow(Class<T> kind, Predicate<T> condition) {
        allowed.put(kind, node -> condition.test(kind.cast(node)));
    }

    private void allowAlways(Class<?>... kinds) {
        Arrays.stream(kinds).forEach(kind -> allowed.put(kind, node -> true));
    }

    /** For the alternatives that only wrap another rule, which decides. */
    private void lookInside(Class<?>... kinds) {
        Arrays.stream(kinds)
                .forEach(
                        kind ->
                                allowed.put(
                                        kind,
                                        node -> allows(node.getChild(ParserRuleContext.class, 0))));
    }

    private void allowReads() {
        allowAlways(
                QueryStatementContext.class,
                QueryContext.class,
                ShowDatabasesContext.class,
                ShowOfServerContext.class);
        lookInside(ReportContext.class, SchemaContext.class);
        allow(
                ExplainContext.class,
                explain -> {
                    access.beginExplain();
                    return allows(
                            (ParserRuleContext) explain.getChild(explain.getChildCount() - 1));
                });
        allow(UseContext.class, use -> sees(use.catalog, use.database));
        allow(ShowTablesContext.class, show -> sees(show.catalog, show.database));
        allow(ShowCreateDatabaseContext.class, show -> sees(null, show.word()));
        allow(ShowAlterContext.class, show -> sees(null, show.word()));
        allow(ShowDynamicPartitionsContext.class, show -> sees(null, show.word()));
        allow(ShowInDatabaseContext.class, show -> sees(null, show.word()));
        allow(DescribeContext.class, show -> needs(READ, show.qualifiedName()));
        allow(ShowCreateContext.class, show -> needs(READ, show.qualifiedName()));
        allow(
                ShowDataContext.class,
                show ->
                        show.qualifiedName() == null
                                ? sees(null, null)
                                : needs(READ, show.qualifiedName()));
        allow(ShowPartitionsContext.class, show -> needs(READ, show.qualifiedName()));
        allow(
                ShowColumnsContext.class,
                show -> needs(READ, Target.of(show.qualifiedName(), show.word(), catalogs)));
        allow(
                ShowIndexContext.class,
                show -> needs(READ, Target.of(show.qualifiedName(), show.word(), catalogs)));
        allow(ShowMaterializedViewContext.class, show -> needsTableOf(READ, show.view, show.table));
    }

    private void allowWrites() {
        lookInside(
                InsertStatementContext.class,
                ChangeContext.class,
                DeleteStatementContext.class,
                UpdateStatementContext.class);
        allow(InsertContext.class, insert -> needs(WRITE, insert.qualifiedName()));
        allow(TruncateContext.class, truncate -> needs(WRITE, truncate.qualifiedName()));
        allow(DeleteContext.class, delete -> picksRows(new Delete(delete, context)));
        allow(UpdateContext.class, update -> picksRows(new Update(update, context)));
        // These look up their job, and check the privileges on its table.
        allowAlways(RoutineContext.class);
        // Without a client, the file would be one of the server's.
        allow(
                LoadDataContext.class,
                load -> Client.current().isPresent() && needs(WRITE, load.qualifiedName()));
    }

    private void allowDefinitions() {
        allow(
                CreateDatabaseContext.class,
                create -> needsDatabase(ADMINISTER, Names.of(create.word())));
        allow(DropDatabaseContext.class, drop -> needsDatabase(ADMINISTER, Names.of(drop.word())));
        allow(
                CreateTableLikeContext.class,
                create -> needs(ADMINISTER, create.name) && needs(READ, create.model));
        for (Class<? extends ParserRuleContext> kind :
                List.of(
                        CreateTableContext.class,
                        CreateViewContext.class,
                        DropContext.class,
                        RenameContext.class,
                        AlterTableContext.class,
                        CancelAlterContext.class,
                        CompactContext.class)) {
            allow(
                    kind,
                    statement ->
                            statement.getRuleContexts(QualifiedNameContext.class).stream()
                                    .allMatch(name -> needs(ADMINISTER, name)));
        }
        allow(
                CreateMaterializedViewContext.class,
                create ->
                        Subtrees.ofRule(create, MullionParser.RULE_relationPrimary).stream()
                                .allMatch(
                                        from ->
                                                from instanceof NamedRelationContext table
                                                        && needs(
                                                                ADMINISTER,
                                                                table.qualifiedName())));
        allow(
                DropMaterializedViewContext.class,
                drop -> needsTableOf(ADMINISTER, drop.view, drop.table));
    }

    private void allowOwnSession() {
        lookInside(AccountContext.class, ClientContext.class);
        allowAlways(
                SetNamesContext.class,
                SetUserVariableContext.class,
                ShowVariablesContext.class,
                ShowWarningsContext.class,
                SetTransactionContext.class,
                TransactionContext.class,
                CommitContext.class,
                LockContext.class,
                UnsupportedContext.class);
        // The server lets a user see and end only their own connections.
        allowAlways(KillContext.class, ShowProcessesContext.class, ShowStatusContext.class);
        allow(SetContext.class, set -> set.assignment().stream().allMatch(this::allows));
        allow(SetSettingContext.class, escapes::maySet);
        allow(
                AlterUserContext.class,
                alter -> alter.userChange().stream().allMatch(change -> isSelf(change.userName())));
        allow(SetPasswordContext.class, set -> isSelf(set.userName()));
        allow(ShowGrantsContext.class, show -> show.ALL() == null && isSelf(show.userName()));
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
        return UserClauses.name(name, user).equals(user.name());
    }
}
