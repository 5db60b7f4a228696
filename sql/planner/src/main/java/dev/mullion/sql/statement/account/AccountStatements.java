package dev.mullion.sql.statement.account;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.access.Access;
import dev.mullion.sql.grammar.MullionParser.AlterUserContext;
import dev.mullion.sql.grammar.MullionParser.CreateUserContext;
import dev.mullion.sql.grammar.MullionParser.DropUserContext;
import dev.mullion.sql.grammar.MullionParser.FlushPrivilegesContext;
import dev.mullion.sql.grammar.MullionParser.GrantContext;
import dev.mullion.sql.grammar.MullionParser.GrantRoleContext;
import dev.mullion.sql.grammar.MullionParser.RevokeAllContext;
import dev.mullion.sql.grammar.MullionParser.RevokeContext;
import dev.mullion.sql.grammar.MullionParser.SetPasswordContext;
import dev.mullion.sql.grammar.MullionParser.ShowGrantsContext;
import dev.mullion.sql.grammar.MullionParser.UnsupportedAccountContext;
import dev.mullion.sql.grammar.MullionParser.UserNameContext;
import dev.mullion.sql.grammar.MullionParserBaseVisitor;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Answer;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Databases;
import dev.mullion.sql.statement.report.Listing;
import dev.mullion.store.account.Account;
import dev.mullion.store.account.Accounts;
import dev.mullion.store.account.Login;
import dev.mullion.store.account.Password;
import dev.mullion.store.account.Privilege;
import dev.mullion.store.account.Scope;
import dev.mullion.store.account.UserName;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Users and their privileges. Each statement is one step, however many users it names. No error
 * quotes a password.
 */
public final class AccountStatements extends MullionParserBaseVisitor<Command> {

    private final PlanningContext context;
    private final Login login;

    public AccountStatements(PlanningContext context) {
        this.context = context;
        this.login =
                Access.of(context.catalogs())
                        .login()
                        .orElseGet(() -> Login.owner(Databases.warehouse(context.catalogs())));
    }

    @Override
    public Command visitCreateUser(CreateUserContext statement) {
        UserClauses.refuseOthers(statement.rest());
        return forEach(
                statement.userChange(),
                (accounts, change) -> {
                    UserName name = UserClauses.name(change.userName(), login);
                    if (!accounts.containsKey(name) && !name.equals(UserName.ROOT)) {
                        accounts.put(name, Account.of(name, UserClauses.password(change)));
                    } else if (statement.ifNotExists() == null) {
                        throw Positions.error(
                                change,
                                "The user "
                                        + name
                                        + " already exists. ALTER USER changes a password.");
                    }
                });
    }

    @Override
    public Command visitAlterUser(AlterUserContext statement) {
        UserClauses.refuseOthers(statement.rest());
        return forEach(
                statement.userChange(),
                (accounts, change) -> {
                    UserName name = UserClauses.name(change.userName(), login);
                    if (statement.ifExists() == null || accounts.containsKey(name)) {
                        setPassword(accounts, name, UserClauses.password(change), change.current);
                    }
                });
    }

    @Override
    public Command visitSetPassword(SetPasswordContext statement) {

        String text = UserClauses.passwordText(statement);
        UserName name = UserClauses.name(statement.userName(), login);
        return Command.of(
                () ->
                        login.accounts()
                                .edit(
                                        accounts ->
                                                setPassword(
                                                        accounts,
                                                        name,
                                                        Password.of(text),
                                                        statement.current)));
    }

    @Override
    public Command visitDropUser(DropUserContext statement) {
        return forEach(
                statement.userName(),
                (accounts, written) -> {
                    UserName name = notRoot(written);
                    if (statement.ifExists() == null || accounts.containsKey(name)) {
                        accounts.remove(existing(accounts, name).name());
                    }
                });
    }

    @Override
    public Command visitGrant(GrantContext statement) {
        refuseRoles(statement.ROLE() != null, statement);
        Scope scope = Grants.scope(statement.grantScope(), context.catalogs());
        Set<Privilege> privileges = Grants.privileges(statement.privilege(), scope);
        if (statement.OPTION() != null
                && !(scope.equals(Scope.EVERYTHING) && privileges.contains(Privilege.ADMINISTER))) {
            throw Positions.error(
                    statement.WITH().getSymbol(),
                    "WITH GRANT OPTION is supported only with ALL ON *.*: only administrators can grant.");
        }
        Command grant = change(statement.userName(), account -> account.granted(privileges, scope));
        List<String> warnings = Grants.warnings(statement.privilege());
        return () -> {
            grant.run();
            return new Answer.Done(0, warnings);
        };
    }

    @Override
    public Command visitRevoke(RevokeContext statement) {
        refuseRoles(statement.ROLE() != null, statement);
        Scope scope = Grants.scope(statement.grantScope(), context.catalogs());
        Set<Privilege> privileges = Grants.privileges(statement.privilege(), scope);
        return change(statement.userName(), account -> account.revoked(privileges, scope));
    }

    @Override
    public Command visitRevokeAll(RevokeAllContext statement) {
        return change(statement.userName(), Account::withoutGrants);
    }

    @Override
    public Command visitShowGrants(ShowGrantsContext statement) {
        Map<UserName, Account> accounts = new LinkedHashMap<>();
        login.visibleAccounts().forEach(account -> accounts.put(account.name(), account));
        UserName name = UserClauses.name(statement.userName(), login);
        boolean all = statement.ALL() != null;
        Listing listing =
                new Listing(
                        context, all ? "Grants" : "Grants for " + name.user() + "@" + name.host());
        for (Account account : all ? accounts.values() : List.of(existing(accounts, name))) {
            Grants.statements(account).forEach(listing::add);
        }
        return listing.show();
    }

    @Override
    public Command visitFlushPrivileges(FlushPrivilegesContext statement) {
        return () -> Answer.OK;
    }

    @Override
    public Command visitGrantRole(GrantRoleContext statement) {
        throw Positions.error(
                statement,
                "Roles are not supported. Name privileges, and say ON what: GRANT SELECT ON db.* TO user.");
    }

    @Override
    public Command visitUnsupportedAccount(UnsupportedAccountContext statement) {
        throw Positions.error(
                statement,
                SqlText.of(statement.unsupportedAccountStart()).toUpperCase(Locale.ROOT)
                        + " is not supported.");
    }

    private Command change(List<UserNameContext> names, UnaryOperator<Account> change) {
        return forEach(
                names,
                (accounts, written) -> {
                    UserName name = notRoot(written);
                    accounts.put(name, change.apply(existing(accounts, name)));
                });
    }

    private <T> Command forEach(List<T> items, BiConsumer<Map<UserName, Account>, T> edit) {
        return Command.of(
                () ->
                        login.accounts()
                                .edit(
                                        accounts ->
                                                items.forEach(
                                                        item -> edit.accept(accounts, item))));
    }

    private UserName notRoot(UserNameContext written) {
        UserName name = UserClauses.name(written, login);
        if (name.equals(UserName.ROOT)) {
            throw Positions.error(
                    written,
                    name + " is always an administrator. Only its password can be changed.");
        }
        return name;
    }

    private static void setPassword(
            Map<UserName, Account> accounts,
            UserName name,
            Password password,
            @Nullable Token current) {
        if (current != null
                && !existing(accounts, name)
                        .password()
                        .matches(Names.text(current).getBytes(StandardCharsets.UTF_8))) {
            throw Positions.error(current, "The password after REPLACE is not the current one.");
        }
        if (name.equals(UserName.ROOT)) {
            Accounts.setRootPassword(accounts, password);
        } else {
            accounts.put(name, existing(accounts, name).withPassword(password));
        }
    }

    private static Account existing(Map<UserName, Account> accounts, UserName name) {
        Account account = accounts.get(name);
        if (account == null) {
            throw new UserError(
                    "Unknown user " + name + ". SHOW ALL GRANTS lists the users with their hosts.");
        }
        return account;
    }

    private static void refuseRoles(boolean named, ParserRuleContext place) {
        if (named) {
            throw Positions.error(place, "Roles are not supported. Name the users.");
        }
    }
}
