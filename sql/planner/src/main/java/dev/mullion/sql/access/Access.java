package dev.mullion.sql.access;

import dev.mullion.connector.MullionCatalog;
import dev.mullion.store.account.Login;
import dev.mullion.store.account.Privilege;
import dev.mullion.store.definition.TableName;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * What one session may do. It is filed under the session's catalog manager and is no setting, so no
 * statement can change it.
 */
public final class Access {
    /** Of a session that nobody logged in to, such as the command line's. */
    public static final Access UNLIMITED = new Access("", null);

    private static final Map<CatalogManager, Access> SESSIONS =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final String catalog;
    private final @Nullable Login login;
    private volatile boolean explaining;

    private Access(String catalog, @Nullable Login login) {
        this.catalog = catalog;
        this.login = login;
    }

    /** From now on the session runs as an account of this catalog's warehouse. */
    public static void limit(CatalogManager session, MullionCatalog catalog, Login login) {
        catalog.showTo(login);
        SESSIONS.put(session, new Access(catalog.getName(), login));
    }

    public static Access of(CatalogManager session) {
        return SESSIONS.getOrDefault(session, UNLIMITED);
    }

    public Optional<Login> login() {
        return Optional.ofNullable(login);
    }

    /** The session's login, unless it may do everything. */
    public Optional<Login> limited() {
        return login().filter(user -> !user.isAdministrator());
    }

    public void beginStatement() {
        login().ifPresent(Login::refresh);
        explaining = false;
    }

    public void beginExplain() {
        explaining = login != null;
    }

    /**
     * Such a view reads with the administrator's rights, but its plan would tell of what it hides.
     */
    public Access withinAdministratorsView() {
        return explaining ? this : UNLIMITED;
    }

    public void requireAdministrator(String action) {
        Optional<Login> user = limited();
        if (user.isPresent()) {
            throw user.get().onlyAdministrator(action);
        }
    }

    public void require(Privilege privilege, ObjectIdentifier table) {
        requireCatalog(table.getCatalogName());
        limited()
                .ifPresent(
                        user ->
                                user.require(
                                        privilege,
                                        new TableName(
                                                table.getDatabaseName(), table.getObjectName())));
    }

    public void requireCatalog(String name) {
        if (!name.equals(catalog)) {
            requireAdministrator("use another catalog than '" + catalog + "'");
        }
    }
}
