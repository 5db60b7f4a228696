package dev.mullion.store.index;

import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;

/**
 * Compiles the SQL in a view. The SQL layer provides it through {@link java.util.ServiceLoader}.
 */
public interface ViewCompiler {
    Projector compile(TableDefinition table, IndexDefinition view);
}
