package dev.mullion.sql.statement;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.CatalogManager;

/**
 * The warnings of each session's latest statement. They are filed under the session's catalog
 * manager, which is all that Flink's SQL gateway keeps from one statement to the next.
 */
public final class Warnings {
    private static final Map<CatalogManager, List<String>> LATEST =
            Collections.synchronizedMap(new WeakHashMap<>());

    private Warnings() {}

    static void remember(CatalogManager session, List<String> warnings) {
        LATEST.put(session, warnings);
    }

    /** Adds to those of the running statement. */
    public static void add(CatalogManager session, List<String> warnings) {
        remember(
                session,
                Stream.concat(latest(session).stream(), warnings.stream()).distinct().toList());
    }

    public static List<String> latest(CatalogManager session) {
        return LATEST.getOrDefault(session, List.of());
    }
}
