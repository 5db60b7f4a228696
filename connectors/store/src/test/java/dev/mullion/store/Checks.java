package dev.mullion.store;

import dev.mullion.store.io.Findings;
import dev.mullion.store.io.Location;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** What {@code mullion check} finds in a whole warehouse. */
final class Checks {
    private Checks() {}

    static List<String> damage(Location root) {
        return findings(root).stream().flatMap(found -> found.damage().stream()).toList();
    }

    static List<String> leftovers(Location root) {
        return findings(root).stream()
                .flatMap(found -> found.leftovers().stream())
                .map(file -> file.getPath().getName())
                .toList();
    }

    private static List<Findings> findings(Location root) {
        List<Findings> all = new ArrayList<>();
        new WarehouseCheck(root, Clock.systemUTC(), (part, found) -> all.add(found)).checkAll();
        return all;
    }
}
