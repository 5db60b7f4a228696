package dev.mullion.store.index;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.merge.Combiner;
import dev.mullion.store.merge.RunLayout;
import dev.mullion.store.scan.Blocks;
import dev.mullion.store.table.TableMetadata;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an index's rows come from the base's.
 *
 * @param index the index's id
 * @param projector null if the index has no expressions and no WHERE
 */
public record Derivation(
        int index, RunLayout layout, List<String> inputs, @Nullable Projector projector)
        implements Serializable {

    /** Compiles the views among the indexes, and leaves out the base. */
    public static List<Derivation> of(TableMetadata table, List<TableMetadata.Index> indexes) {
        List<Derivation> derivations = new ArrayList<>();
        for (TableMetadata.Index index : indexes) {
            IndexDefinition definition = index.definition();
            if (definition.kind() != IndexDefinition.Kind.BASE) {
                derivations.add(
                        new Derivation(
                                index.id(),
                                RunLayout.of(table, index),
                                definition.inputs(),
                                definition.evaluates()
                                        ? compiler(definition)
                                                .compile(table.definition(), definition)
                                        : null));
            }
        }
        return derivations;
    }

    /** The names of all base columns that it reads. */
    Stream<String> sources() {
        return Stream.concat(
                inputs.stream(),
                layout.columns().stream()
                        .flatMap(part -> Stream.ofNullable(part.column().column())));
    }

    /** Turns blocks in the layout {@code base} into partial rows of the index, on one thread. */
    UnaryOperator<Block> open(RunLayout base) {
        Projector.Opened opened = projector == null ? null : projector.open();
        int[] read = inputs.stream().mapToInt(base::find).toArray();
        Combiner combiner = new Combiner(layout);
        return block -> {
            Projector.Projected projected =
                    opened == null
                            ? new Projector.Projected(null, List.of())
                            : opened.project(block.project(read));
            Block rows = arguments(base, block, projected.columns().iterator());
            boolean[] kept = projected.kept();
            if (kept != null) {
                rows = Blocks.filter(rows, row -> kept[row]);
            }
            return layout.groups() && rows.rows() > 0 ? combiner.aggregate(rows) : rows;
        };
    }

    private Block arguments(RunLayout base, Block block, Iterator<Column> expressions) {
        List<Column> columns = new ArrayList<>();
        List<Column> carries = new ArrayList<>();
        for (RunLayout.Part part : layout.columns()) {
            String source = part.column().column();
            if (source != null) {
                columns.add(block.column(base.find(source)));
                // Only an AGGREGATE table has carries, and there every sum is of one of its sums.
                if (part.carry() != null && block.width() > base.width()) {
                    carries.add(block.column(base.carryPosition(base.find(source))));
                }
            } else if (part.column().expression() != null) {
                columns.add(expressions.next());
            } else {
                columns.add(new LongColumn(new long[block.rows()], null));
            }
        }
        columns.addAll(carries);
        return new Block(block.rows(), columns.toArray(Column[]::new));
    }

    private static ViewCompiler compiler(IndexDefinition view) {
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
