package dev.mullion.store.table;

import dev.mullion.columnar.UserError;
import dev.mullion.store.table.TableMetadata.LoadRecord;
import java.util.List;
import java.util.Optional;

/** A snapshot lists only the latest loads, so an older one is found by going back list by list. */
final class LoadSearch {
    private LoadSearch() {}

    static Optional<LoadRecord> find(Table table, TableSnapshot head, String loadId, long since) {
        List<LoadRecord> loads = head.metadata().loads();
        while (true) {
            Optional<LoadRecord> found =
                    loads.stream().filter(load -> load.id().equals(loadId)).findFirst();
            if (found.isPresent() || loads.size() < TableMetadata.LOADS_KEPT) {
                return found;
            }
            long earlier = loads.get(loads.size() - 1).snapshot() - 1;
            if (earlier <= since) {
                return Optional.empty();
            }
            if (!table.versions().has(earlier)) {
                throw new UserError(
                        "The load was stopped for so long that the table no longer records whether it"
                                + " committed. Look for its rows before you run it again.");
            }
            loads = table.snapshot(earlier).metadata().loads();
        }
    }
}
