package dev.mullion.store;

import dev.mullion.store.io.Location;
import dev.mullion.store.io.VersionedRecord;

/** The versions of the catalog. */
final class CatalogLog extends VersionedRecord<CatalogState> {
    private static final int VERSIONS_KEPT = 10;

    CatalogLog(Location directory) {
        super(
                directory,
                CatalogState.class,
                CatalogState.initial(),
                CatalogState::copy,
                VERSIONS_KEPT);
    }
}
