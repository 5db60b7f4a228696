package dev.mullion.connector.schema;

import dev.mullion.connector.schema.SchemaTable.Row;
import dev.mullion.store.account.Account;
import dev.mullion.store.account.Privilege;
import dev.mullion.store.account.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The tables of privileges: a user's own, or for an administrator everybody's. */
final class PrivilegeTables {
    static final List<SchemaTable> ALL =
            List.of(
                    table("USER_PRIVILEGES", "", Scope.EVERYTHING::equals),
                    table(
                            "SCHEMA_PRIVILEGES",
                            "TABLE_SCHEMA",
                            scope -> scope.database() != null && scope.table() == null),
                    table(
                            "TABLE_PRIVILEGES",
                            "TABLE_SCHEMA TABLE_NAME",
                            scope -> scope.table() != null),
                    table(
                            "COLUMN_PRIVILEGES",
                            "TABLE_SCHEMA TABLE_NAME COLUMN_NAME",
                            scope -> false));

    private PrivilegeTables() {}

    private static SchemaTable table(String name, String scopeColumns, Predicate<Scope> level) {
        return SchemaTable.of(
                name,
                "GRANTEE TABLE_CATALOG " + scopeColumns + " PRIVILEGE_TYPE IS_GRANTABLE",
                schema ->
                        schema.user().visibleAccounts().stream()
                                .flatMap(account -> rows(account, level)));
    }

    /** As in MySQL, an account that holds nothing on everything has USAGE there. */
    private static Stream<Row> rows(Account account, Predicate<Scope> level) {
        List<Row> rows = new ArrayList<>();
        for (Account.Grant grant : account.grants()) {
            if (level.test(grant.scope())) {
                grant.words().forEach(word -> rows.add(row(account, grant.scope(), word)));
            }
        }
        return rows.isEmpty() && level.test(Scope.EVERYTHING)
                ? Stream.of(row(account, Scope.EVERYTHING, "USAGE"))
                : rows.stream();
    }

    private static Row row(Account account, Scope scope, String privilege) {
        return new Row()
                .with("GRANTEE", account.name())
                .with("TABLE_CATALOG", Described.CATALOG)
                .with("TABLE_SCHEMA", scope.database())
                .with("TABLE_NAME", scope.table())
                .with("PRIVILEGE_TYPE", privilege)
                .with(
                        "IS_GRANTABLE",
                        account.may(Privilege.ADMINISTER, Scope.EVERYTHING) ? "YES" : "NO");
    }
}
