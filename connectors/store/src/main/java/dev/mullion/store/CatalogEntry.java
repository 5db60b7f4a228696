package dev.mullion.store;

import java.util.Map;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.annotation.JsonSubTypes;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What a name in a database stands for. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = CatalogEntry.StoredTable.class, name = "table"),
    @JsonSubTypes.Type(value = CatalogEntry.View.class, name = "view"),
    @JsonSubTypes.Type(value = CatalogEntry.ConnectorTable.class, name = "connector")
})
public sealed interface CatalogEntry {
    /** A table whose rows the warehouse holds, in the directory {@code tables/<id>}. */
    record StoredTable(String id) implements CatalogEntry {}

    /**
     * A named query.
     *
     * @param query the text as the user wrote it
     * @param expandedQuery the text with every name in full
     * @param dialect the dialect that the text is written in
     * @param properties the columns, comment and options, as Flink writes them
     */
    record View(String query, String expandedQuery, String dialect, Map<String, String> properties)
            implements CatalogEntry {}

    /** A table of another Flink connector, as Flink writes its definition. */
    record ConnectorTable(Map<String, String> properties) implements CatalogEntry {}
}
