package dev.mullion.store.change;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.merge.IndexScan;
import dev.mullion.store.merge.Merge;
import dev.mullion.store.merge.RunLayout;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Chain;
import dev.mullion.store.scan.ColumnStatistics;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.table.Claim;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one index of a table as changes: the rows of a snapshot, and then how each later snapshot
 * differs from the one before. Files are immutable, so the changes between two snapshots are the
 * same whenever they are read.
 */
public final class ChangeFeed implements Serializable {
    private final String name;
    private final int index;
    private final RunLayout layout;
    private final ScanRequest request;
    private final boolean appendOnly;
    private final Units units;
    private final Shape shape;

    /** All that gives a column's stored values their meaning. Its name may change. */
    private record Meaning(
            String physical, SqlType type, boolean nullable, @Nullable AggregateWord aggregation)
            implements Serializable {}

    /**
     * @param merging the key, and the columns that decide among its rows
     */
    private record Shape(List<Meaning> merging, List<Meaning> all) implements Serializable {
        static Shape of(TableMetadata table, TableMetadata.Index index) {
            RunLayout layout = RunLayout.of(table, index);
            List<ColumnDefinition> columns = index.definition().readColumns(table.definition());
            List<Meaning> merging = new ArrayList<>();
            List<Meaning> all = new ArrayList<>();
            for (int at = 0; at < layout.width(); at++) {
                RunLayout.Part part = layout.columns().get(at);
                all.add(
                        new Meaning(
                                part.field().name(),
                                columns.get(at).type(),
                                columns.get(at).nullable(),
                                part.column().aggregation()));
                if (layout.groups()
                        && (at < layout.keyLength()
                                || at == layout.sequence()
                                || at == layout.deleteSign())) {
                    merging.add(all.get(at));
                }
            }
            return new Shape(merging, all);
        }
    }

    /**
     * @param appendOnly whether a commit that takes rows away is an error
     */
    public ChangeFeed(
            String name,
            TableMetadata table,
            Reading reading,
            ScanRequest request,
            boolean appendOnly) {
        TableMetadata.Index read = table.index(reading.index());
        this.name = name;
        this.request = request.withLimit(Long.MAX_VALUE);
        this.appendOnly = appendOnly;
        index = read.id();
        layout = RunLayout.of(table, read);
        units = new Units(table, reading);
        shape = Shape.of(table, read);
    }

    public String name() {
        return name;
    }

    /**
     * Whether commits may be taken together. That gives fewer changes, which end in the same rows.
     */
    public boolean merges() {
        return layout.groups();
    }

    /**
     * What {@link #open} must read for the changes from one snapshot to another.
     *
     * @param before null for the start
     */
    public List<Unit> between(@Nullable TableSnapshot before, TableSnapshot after) {
        if (before != null && after.lastChange() <= before.id()) {
            return List.of();
        }
        checkColumns(after.metadata());
        List<Unit> changed = units.between(before, after);
        if (appendOnly
                && changed.stream()
                        .flatMap(unit -> unit.before().stream())
                        .anyMatch(file -> IndexScan.mayMatch(layout, file, request.filter()))) {
            throw new UserError(
                    ("Rows of '%s' were deleted or replaced, and the stream of a DUPLICATE KEY table is append-only."
                                    + " Start the stream again, after SET stream_deletes = true if it is to follow such changes.")
                            .formatted(name));
        }
        return changed;
    }

    /**
     * @param claim on a snapshot that has the unit's files, or is older
     */
    public ChangeBlock.Reader open(Claim claim, Unit unit) {
        if (unit.before().isEmpty() || appendOnly) {
            return ChangeBlock.all(ChangeBlock.Kind.INSERT, rows(claim, unit.after(), request));
        } else if (unit.after().isEmpty()) {
            return ChangeBlock.all(ChangeBlock.Kind.DELETE, rows(claim, unit.before(), request));
        } else if (!merges() || layout.keyLength() == 0) {
            return new RowDifference(
                    rows(claim, unit.before(), request), () -> rows(claim, unit.after(), request));
        }
        List<DataFile> differing = unit.differing();
        Filter range = keyRange(differing);
        ScanRequest keyed =
                request.withColumns(
                                Stream.concat(
                                                IntStream.range(0, layout.keyLength()).boxed(),
                                                request.columns().stream())
                                        .toList())
                        .withFilter(new Filter.And(List.of(request.filter(), range)));
        Function<List<DataFile>, BlockReader> side =
                files ->
                        rows(
                                claim,
                                files.stream()
                                        .filter(file -> IndexScan.mayMatch(layout, file, range))
                                        .toList(),
                                keyed);
        return new KeyedDifference(
                layout.key(),
                request.columns().size(),
                Merge.of(claim.table(), layout.select(List.of(), true), differing, Filter.none())
                        .open(),
                side.apply(unit.before()),
                side.apply(unit.after()));
    }

    private BlockReader rows(Claim claim, List<DataFile> files, ScanRequest wanted) {
        return new Chain(new IndexScan(claim, layout, List.of(files), merges(), wanted).splits(1));
    }

    /** Holds for every key in the files. */
    private Filter keyRange(List<DataFile> files) {
        List<Filter> bounds = new ArrayList<>();
        for (int at = 0; at < layout.keyLength(); at++) {
            ColumnStatistics known = RunLayout.statistics(files, layout.columns().get(at).field());
            if (known.nulls() == 0 && known.min() != null && known.max() != null) {
                bounds.add(new Filter.Comparison(at, Filter.Operator.AT_LEAST, known.min()));
                bounds.add(new Filter.Comparison(at, Filter.Operator.AT_MOST, known.max()));
            }
        }
        return new Filter.And(bounds);
    }

    private void checkColumns(TableMetadata table) {
        boolean same =
                table.indexes().stream()
                        .filter(candidate -> candidate.id() == index)
                        .map(found -> Shape.of(table, found))
                        .anyMatch(
                                now ->
                                        now.merging().equals(shape.merging())
                                                && request.columns().stream()
                                                        .map(shape.all()::get)
                                                        .allMatch(now.all()::contains));
        if (!same) {
            throw new UserError(
                    "The key of '%s', or a column or index that the stream reads, was changed or dropped. Start the stream again."
                            .formatted(name));
        }
    }
}
