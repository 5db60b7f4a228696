package dev.mullion.store.index;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.table.TableMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** Compiles the SQL in a view. The SQL layer provides it through {@link ServiceLoader}. */
public interface ViewCompiler {
    Projector compile(TableDefinition table, IndexDefinition view);

    /** A projector for each of the indexes that needs one, by index id. */
    static Map<Integer, Projector> compileAll(
            TableDefinition table, List<TableMetadata.Index> indexes) {
        Map<Integer, Projector> projectors = new HashMap<>();
        for (TableMetadata.Index index : indexes) {
            if (index.definition().evaluates()) {
                projectors.put(
                        index.id(), find(index.definition()).compile(table, index.definition()));
            }
        }
        return projectors;
    }

    private static ViewCompiler find(IndexDefinition view) {
        return ServiceLoader.load(ViewCompiler.class, ViewCompiler.class.getClassLoader())
                .findFirst()
                .orElseThrow(
                        () ->
                                new UserError(
                                        ("The view '%s' has SQL expressions, which only Mullion's planner can evaluate."
                                                        + " Add the planner to this process, or drop the view.")
                                                .formatted(view.name())));
    }
}
