package dev.mullion.connector.schema;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.source.Scannable;
import dev.mullion.store.CatalogEntry;
import dev.mullion.store.Warehouse;
import dev.mullion.store.account.Login;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.lease.LeaseScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL's {@code information_schema} for one warehouse, as one user may see it. */
public final class InformationSchema {
    /** Starts the stored text of a view that reads with the rights of whoever reads it. */
    public static final String INVOKER_VIEW = "MULLION_INVOKER ";

    private static final List<SchemaTable> TABLES =
            Stream.of(ObjectTables.ALL, KeyTables.ALL, PrivilegeTables.ALL, FixedTables.ALL)
                    .flatMap(List::stream)
                    .toList();

    private final Warehouse warehouse;
    private final Login user;

    public InformationSchema(Warehouse warehouse, Login user) {
        this.warehouse = warehouse;
        this.user = user;
    }

    public static boolean isNamed(String database) {
        return Login.INFORMATION_SCHEMA.equalsIgnoreCase(database);
    }

    /** For a statement that is about to change a database, or something in it. */
    public static void refuseChange(String database) {
        if (isNamed(database)) {
            throw new UserError("The database information_schema can only be read.");
        }
    }

    public static List<String> tableNames() {
        return TABLES.stream().map(SchemaTable::name).sorted().toList();
    }

    /** The databases that the user sees, this one among them. */
    public List<String> databases() {
        return Stream.concat(
                        warehouse.databases().stream().filter(user::sees),
                        Stream.of(Login.INFORMATION_SCHEMA))
                .toList();
    }

    public Optional<Scannable> table(String name) {
        return find(name).map(table -> new SchemaRows(this, table));
    }

    /**
     * Some columns of a table. Rows that describe a table or view are made only for those wanted.
     */
    public List<@Nullable Object[]> rows(
            String name, List<String> columns, Predicate<TableName> wanted) {
        SchemaTable table = find(name).orElseThrow();
        List<@Nullable Object[]> rows = new ArrayList<>();
        if (table.source() instanceof SchemaTable.OfWarehouse source) {
            source.rows(this).forEach(row -> rows.add(row.values(columns)));
        } else if (table.source() instanceof SchemaTable.OfEachTable source) {
            forEachTable(
                    wanted,
                    described ->
                            source.rows(described).forEach(row -> rows.add(row.values(columns))));
        }
        return rows;
    }

    Login user() {
        return user;
    }

    private static Optional<SchemaTable> find(String name) {
        return TABLES.stream().filter(table -> table.name().equalsIgnoreCase(name)).findFirst();
    }

    private void forEachTable(Predicate<TableName> wanted, Consumer<Described> action) {
        for (String database : warehouse.databases()) {
            unlessDropped(
                    () ->
                            warehouse
                                    .entries(database)
                                    .forEach(
                                            (table, entry) -> {
                                                TableName name = new TableName(database, table);
                                                if (wanted.test(name) && user.sees(name, entry)) {
                                                    describe(name, entry, action);
                                                }
                                            }),
                    () -> warehouse.findDatabase(database).isPresent());
        }
        for (SchemaTable table : TABLES) {
            TableName name = new TableName(Login.INFORMATION_SCHEMA, table.name());
            if (wanted.test(name)) {
                action.accept(Described.system(name, table.columns()));
            }
        }
    }

    /** One lease at a time: a thousand would each keep a file open. */
    private void describe(TableName name, CatalogEntry entry, Consumer<Described> action) {
        LeaseScope scope = LeaseScope.open();
        try (scope) {
            unlessDropped(
                    () -> action.accept(Described.of(warehouse, name, entry)),
                    () -> warehouse.find(name).equals(Optional.of(entry)));
        }
    }

    private static void unlessDropped(Runnable read, BooleanSupplier stillExists) {
        try {
            read.run();
        } catch (UserError unreadable) {
            if (stillExists.getAsBoolean()) {
                throw unreadable;
            }
        }
    }
}
