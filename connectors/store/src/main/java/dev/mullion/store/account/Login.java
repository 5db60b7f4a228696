package dev.mullion.store.account;

import dev.mullion.columnar.UserError;
import dev.mullion.store.CatalogEntry;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Whom one session runs as. It answers from the account as it was at the latest {@link #refresh}.
 */
public final class Login {
    /**
     * The database that describes the others. Everybody may read it, and sees there only what they
     * may read.
     */
    public static final String INFORMATION_SCHEMA = "information_schema";

    private static final String DENIED = "Access denied";
    private static final String OWNER_ID = "";

    private final Warehouse warehouse;
    private final Accounts accounts;
    private final String clientHost;
    private volatile Account account;

    Login(Warehouse warehouse, Accounts accounts, Account account, String clientHost) {
        this.warehouse = warehouse;
        this.accounts = accounts;
        this.account = account;
        this.clientHost = clientHost;
    }

    /** Whoever opens a warehouse without a server has its files, and so is its root. */
    public static Login owner(Warehouse warehouse) {
        Account root =
                new Account(OWNER_ID, UserName.ROOT, new Password("", ""), List.of())
                        .granted(Set.of(Privilege.ADMINISTER), Scope.EVERYTHING);
        return new Login(warehouse, new Accounts(warehouse), root, UserName.LOOPBACK);
    }

    public static boolean isDenial(UserError error) {
        return String.valueOf(error.getMessage()).startsWith(DENIED);
    }

    /** Reads the account again. Each statement starts with this. */
    public void refresh() {
        String id = account.id();
        if (id.equals(OWNER_ID)) {
            return;
        }
        Account now =
                accounts.all().stream()
                        .filter(known -> known.id().equals(id))
                        .findFirst()
                        .orElseThrow(() -> denied("the account was dropped."));
        // The session may hold jars, catalogs and temporary views that only an administrator can
        // have.
        if (isAdministrator() && !now.may(Privilege.ADMINISTER, Scope.EVERYTHING)) {
            throw denied("the account is no longer an administrator. Connect again.");
        }
        account = now;
    }

    public Accounts accounts() {
        return accounts;
    }

    public UserName name() {
        return account.name();
    }

    public String clientHost() {
        return clientHost;
    }

    /** The accounts whose privileges it may see: its own first. */
    public List<Account> visibleAccounts() {
        List<Account> visible = new ArrayList<>(List.of(account));
        if (isAdministrator()) {
            accounts.all().stream()
                    .filter(other -> !other.name().equals(name()))
                    .forEach(visible::add);
        }
        return visible;
    }

    public boolean isAdministrator() {
        return account.may(Privilege.ADMINISTER, Scope.EVERYTHING);
    }

    /** Whether it holds anything on the database, or on a table there. */
    public boolean sees(String database) {
        return database.equalsIgnoreCase(INFORMATION_SCHEMA)
                || account.grants().stream()
                        .map(grant -> new Scope(grant.scope().database(), null))
                        .anyMatch(scope -> scope.covers(Scope.of(database)));
    }

    /** Whether it may read what is stored under a name. */
    public boolean sees(TableName name, CatalogEntry entry) {
        return may(Privilege.READ, name)
                && (isAdministrator() || !(entry instanceof CatalogEntry.ConnectorTable));
    }

    /** A grant alone does not open another connector's table; {@link #require} knows that. */
    public boolean may(Privilege privilege, TableName table) {
        return table.database().equalsIgnoreCase(INFORMATION_SCHEMA)
                ? privilege == Privilege.READ
                : account.may(privilege, Scope.of(table));
    }

    /** The refusal is the same whether or not the table exists. */
    public void require(Privilege privilege, TableName table) {
        if (!may(privilege, table)) {
            throw lacks(privilege, Scope.of(table));
        }
        if (!isAdministrator()
                && warehouse.find(table).orElse(null) instanceof CatalogEntry.ConnectorTable) {
            throw onlyAdministrator("use '" + table + "', which is another connector's table");
        }
    }

    public void require(Privilege privilege, String database) {
        if (!account.may(privilege, Scope.of(database))) {
            throw lacks(privilege, Scope.of(database));
        }
    }

    public UserError onlyAdministrator(String action) {
        return denied("only an administrator can " + action + ".");
    }

    public UserError denied(String reason) {
        return new UserError(DENIED + " for " + name() + ": " + reason);
    }

    private UserError lacks(Privilege privilege, Scope scope) {
        String words = privilege == Privilege.ADMINISTER ? "ALL" : privilege.words().get(0);
        return INFORMATION_SCHEMA.equalsIgnoreCase(scope.database())
                ? denied(INFORMATION_SCHEMA + " can only be read.")
                : denied("this needs GRANT %s ON %s.".formatted(words, scope));
    }
}
