package dev.mullion.connector;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.source.StoredRows;
import dev.mullion.store.Warehouse;
import dev.mullion.store.table.Table;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.WeakHashMap;
import org.apache.flink.table.catalog.ResolvedCatalogBaseTable;

/**
 * Temporary tables that Flink's {@code CREATE TEMPORARY TABLE ... LIKE} makes of a stored table, to
 * add a watermark or computed columns. All that they inherit is options, so one of those leads
 * back.
 */
public final class Lookalikes {
    static final String OPTION = "mullion.table";

    /** An address would not do: it may need the keys that the catalog was given. */
    private static final Map<Warehouse, String> TOKENS = new WeakHashMap<>();

    private Lookalikes() {}

    static synchronized String reference(Warehouse warehouse, StoredRows rows) {
        String token = TOKENS.computeIfAbsent(warehouse, opened -> UUID.randomUUID().toString());
        return String.join("/", token, rows.snapshot().table().id(), rows.name());
    }

    /** The current rows of the stored table that a table stands for, if it is such a one. */
    public static Optional<StoredRows> original(ResolvedCatalogBaseTable<?> table) {
        String[] reference = table.getOptions().getOrDefault(OPTION, "").split("/", 3);
        if (reference.length < 3 || table.getOrigin() instanceof ProvidedTable) {
            return Optional.empty();
        }
        return warehouse(reference[0])
                .map(
                        warehouse -> {
                            Table stored = warehouse.table(reference[1]);
                            StoredRows rows =
                                    warehouse.isDropped(stored)
                                            ? null
                                            : new StoredRows(
                                                    reference[2], SnapshotPins.snapshot(stored));
                            if (rows == null
                                    || !FlinkTypes.schema(rows.columns())
                                            .toPhysicalRowDataType()
                                            .getLogicalType()
                                            .asSerializableString()
                                            .equals(
                                                    table.getResolvedSchema()
                                                            .toPhysicalRowDataType()
                                                            .getLogicalType()
                                                            .asSerializableString())) {
                                throw new UserError(
                                        ("A temporary table that is LIKE '%s' must have just its stored columns."
                                                        + " If that table has been altered or dropped, create the temporary one again.")
                                                .formatted(reference[2]));
                            }
                            return rows;
                        });
    }

    private static synchronized Optional<Warehouse> warehouse(String token) {
        return TOKENS.entrySet().stream()
                .filter(entry -> entry.getValue().equals(token))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
