package dev.mullion.sql.statement.account;

import dev.mullion.sql.grammar.MullionParser.GrantScopeContext;
import dev.mullion.sql.grammar.MullionParser.PrivilegeContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.store.account.Account;
import dev.mullion.store.account.Privilege;
import dev.mullion.store.account.Scope;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.flink.table.catalog.CatalogManager;
import org.jspecify.annotations.Nullable;

/** Reads the privileges and the scope of a GRANT or REVOKE, and writes them for SHOW GRANTS. */
final class Grants {
    private static final Set<String> WRITE_WORDS = Set.copyOf(Privilege.WRITE.words());

    private Grants() {}

    static Set<Privilege> privileges(List<PrivilegeContext> written, Scope scope) {
        Set<Privilege> privileges = EnumSet.noneOf(Privilege.class);
        for (PrivilegeContext privilege : written) {
            if (privilege.identifierList() != null) {
                throw Positions.error(
                        privilege,
                        "Privileges on columns are not supported. Grant SELECT on a view of them.");
            }
            String name = name(privilege);
            if (name.equals("ADMIN_PRIV") && !scope.equals(Scope.EVERYTHING)) {
                throw Positions.error(
                        privilege, "ADMIN_PRIV goes only with ON *.*. For less, grant ALL.");
            }
            switch (name) {
                case "USAGE" -> {}
                case "SELECT", "SELECT_PRIV", "READ_ONLY", "SHOW VIEW", "SHOW_VIEW_PRIV" ->
                        privileges.add(Privilege.READ);
                case "INSERT", "UPDATE", "DELETE", "LOAD_PRIV" -> privileges.add(Privilege.WRITE);
                case "ALL", "ALL PRIVILEGES", "ADMIN_PRIV" ->
                        privileges.addAll(EnumSet.allOf(Privilege.class));
                default ->
                        throw Positions.error(
                                privilege,
                                "The privilege "
                                        + name
                                        + " is not supported. There is SELECT to read, INSERT to change rows, and ALL to create, alter and drop as well.");
            }
        }
        return privileges;
    }

    static List<String> warnings(List<PrivilegeContext> written) {
        long named =
                written.stream().map(Grants::name).filter(WRITE_WORDS::contains).distinct().count();
        return named == 0 || named == WRITE_WORDS.size()
                ? List.of()
                : List.of("INSERT, UPDATE and DELETE are one privilege, so all three are granted.");
    }

    static Scope scope(GrantScopeContext written, CatalogManager catalogs) {
        if (written.kind != null) {
            throw Positions.error(
                    written,
                    "Privileges ON "
                            + Names.of(written.kind).toUpperCase(Locale.ROOT)
                            + " are not supported. Write ON *.*, db.* or db.table.");
        }
        List<@Nullable String> parts = new ArrayList<>();
        written.scopePart().forEach(part -> parts.add(part.word() == null ? null : Names.of(part)));
        if (parts.size() == 1) {
            parts.add(0, catalogs.getCurrentDatabase());
        } else if (parts.size() == 3
                && (catalogs.getCurrentCatalog().equals(parts.get(0))
                        || (parts.get(0) == null && parts.get(1) == null))) {
            parts.remove(0);
        }
        String database = parts.get(0);
        if (parts.size() != 2 || (database == null && parts.get(1) != null)) {
            throw Positions.error(
                    written,
                    "Write ON *.*, db.* or db.table. Only the current catalog can be granted.");
        }
        if (database != null
                && parts.get(1) == null
                && (database.contains("%") || database.contains("\\"))) {
            throw Positions.error(
                    written,
                    "Wildcards in a database's name are not supported. Grant each database.");
        }
        return new Scope(database, parts.get(1));
    }

    /**
     * Statements that would grant the same again. As in MySQL, the first is always on everything.
     */
    static List<String> statements(Account account) {
        String to =
                " TO "
                        + Names.quote(account.name().user())
                        + "@"
                        + Names.quote(account.name().host());
        List<String> lines = new ArrayList<>(List.of("GRANT USAGE ON *.*" + to));
        for (Account.Grant grant : account.grants()) {
            boolean all = grant.privileges().contains(Privilege.ADMINISTER);
            String words = all ? "ALL PRIVILEGES" : String.join(", ", grant.words());
            String line =
                    "GRANT "
                            + words
                            + " ON "
                            + part(grant.scope().database())
                            + "."
                            + part(grant.scope().table())
                            + to;
            if (grant.scope().equals(Scope.EVERYTHING)) {
                lines.set(0, all ? line + " WITH GRANT OPTION" : line);
            } else {
                lines.add(line);
            }
        }
        return lines;
    }

    private static String part(@Nullable String name) {
        return name == null ? "*" : Names.quote(name);
    }

    private static String name(PrivilegeContext privilege) {
        return SqlText.of(privilege).replaceAll("\\s+", " ").toUpperCase(Locale.ROOT);
    }
}
