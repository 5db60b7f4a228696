package dev.mullion.store;

import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Location;
import dev.mullion.store.io.VersionedRecord;

/** The versions of the catalog. */
final class CatalogLog extends VersionedRecord<CatalogState> {
    private static final int VERSIONS_KEPT = 10;

    private final Location root;
    private final CatalogState initial;

    CatalogLog(Location root) {
        this(root, CatalogState.initial());
    }

    private CatalogLog(Location root, CatalogState initial) {
        super(
                root.resolve("catalog"),
                CatalogState.class,
                initial,
                CatalogState::copy,
                VERSIONS_KEPT);
        this.root = root;
        this.initial = initial;
    }

    /**
     * A table is in the catalog before it has files, so files with no catalog are no new warehouse.
     */
    @Override
    @SuppressWarnings("ReferenceEquality") // A stored version may equal the initial state.
    public synchronized CatalogState read() {
        CatalogState state = super.read();
        if (state == initial && Warehouse.tableDirectories(root).findAny().isPresent()) {
            state = super.read();
            if (state == initial) {
                throw FileErrors.damaged(
                        root.resolve("catalog"),
                        "The warehouse has tables, and no version of its catalog");
            }
        }
        return state;
    }
}
