package dev.mullion.store;

import dev.mullion.columnar.UserError;
import dev.mullion.store.check.TableCheck;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Findings;
import dev.mullion.store.io.Location;
import dev.mullion.store.io.NumberedFiles;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.paimon.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Verifies a warehouse. It takes leases as a query does, and changes nothing else. */
public final class WarehouseCheck {
    private final Location root;
    private final Warehouse warehouse;
    private final CatalogLog catalog;
    private final BiConsumer<String, Findings> report;

    /**
     * @param report is given each part's name and findings, as soon as that part is done
     */
    public WarehouseCheck(Location root, Clock clock, BiConsumer<String, Findings> report) {
        this.root = root;
        this.report = report;
        warehouse = new Warehouse(root, clock);
        catalog = new CatalogLog(root);
        if (!root.resolve("catalog").exists()
                && !root.resolve("tables").exists()
                && !root.resolve("accounts").exists()) {
            throw new UserError(
                    "There is no warehouse at %s. Name one with --warehouse.".formatted(root));
        }
    }

    public void checkTables(List<TableName> names) {
        Map<TableName, String> ids = new LinkedHashMap<>();
        names.forEach(name -> ids.put(name, warehouse.table(name).id()));
        ids.forEach((name, id) -> checkTable(id, name.toString(), name));
    }

    public void checkAll() {
        // Before the catalog is read, which thus knows every one of them that is in use.
        List<String> directories = Warehouse.tableDirectories(root).toList();
        Findings findings = new Findings();
        checkVersions(catalog.versions(), findings);
        Optional<CatalogState> state = findings.read(catalog::read);
        for (String records : List.of("accounts", "routine")) {
            checkVersions(new NumberedFiles(root.resolve(records), "", ".json"), findings);
        }

        for (FileStatus run : root.resolve("runs").list()) {
            checkVersions(
                    new NumberedFiles(new Location(root.files(), run.getPath()), "run-", ".json"),
                    findings);
        }
        findings.read(warehouse.settings()::list);
        state.ifPresent(known -> directories.forEach(id -> checkKnown(id, known, findings)));
        report.accept("The catalog, accounts and settings", findings);

        if (state.isEmpty()) {
            directories.forEach(
                    id -> report.accept("tables/" + id, TableCheck.run(warehouse.table(id), null)));
            return;
        }
        state.get().storedTables().forEach((id, name) -> checkTable(id, name.toString(), name));
        state.get()
                .dropped()
                .forEach(
                        table ->
                                checkTable(table.id(), table.name() + " in the recycle bin", null));
    }

    private static void checkVersions(NumberedFiles versions, Findings findings) {
        NavigableMap<Long, Long> kept = findings.read(versions::list).orElse(null);
        if (kept != null) {
            for (long number : kept.keySet()) {
                findings.read(
                        () -> versions.read(number),
                        number == kept.lastKey()
                                ? ""
                                : "Or remove it, since it has been superseded.");
            }
            findings.leftovers().addAll(versions.drafts());
        }
    }

    private void checkKnown(String id, CatalogState state, Findings findings) {
        if (isKept(id, state)) {
            return;
        }
        Location directory = warehouse.table(id).directory();
        if (state.staged().containsKey(id) || state.doomed().contains(id)) {
            addFiles(directory, findings.leftovers());
        } else if (!directory.resolve("snapshot").list().isEmpty()) {
            findings.addDamage(
                    directory + " is a table that the catalog does not know.",
                    "Restore a newer catalog from a backup, or remove the folder.");
        }
    }

    private static void addFiles(Location directory, List<FileStatus> files) {
        for (FileStatus child : directory.list()) {
            if (child.isDir()) {
                addFiles(directory.resolve(child.getPath().getName()), files);
            } else {
                files.add(child);
            }
        }
    }

    /** A table may go for good at any moment, and its files with it. */
    private void checkTable(String id, String title, @Nullable TableName name) {
        Findings findings = TableCheck.run(warehouse.table(id), name);
        if (isKept(id, catalog.read())) {
            report.accept(title, findings);
        }
    }

    private static boolean isKept(String id, CatalogState state) {
        return state.storedTables().containsKey(id)
                || state.dropped().stream().anyMatch(table -> table.id().equals(id));
    }
}
