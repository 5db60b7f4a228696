package dev.mullion.store.merge;

import dev.mullion.store.scan.ColumnStatistics;
import dev.mullion.store.scan.Scalars;
import dev.mullion.store.table.DataFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Tells from their statistics which files cannot share a key. */
final class Overlaps {
    /** Stands for an upper bound that is not known. An unknown lower bound is taken as NULL. */
    private static final Object ABOVE_ALL = new Object();

    /** No key of the file is before {@code lower} or after {@code upper}. */
    private record Span(
            DataFile file, List<@Nullable Object> lower, List<@Nullable Object> upper) {}

    private Overlaps() {}

    /** Sets of files that share no key with another set, in the order of their keys. */
    static List<List<DataFile>> clusters(RunLayout layout, List<DataFile> files) {
        if (files.size() == 1) {
            return List.of(files);
        }
        List<Span> spans =
                files.stream()
                        .map(file -> span(layout, file))
                        .sorted(Comparator.comparing(Span::lower, Overlaps::compare))
                        .toList();
        List<List<DataFile>> clusters = new ArrayList<>();
        List<@Nullable Object> reach = null;
        for (Span span : spans) {
            if (reach == null || compare(span.lower, reach) > 0) {
                clusters.add(new ArrayList<>());
            }
            clusters.get(clusters.size() - 1).add(span.file);
            reach = reach == null || compare(span.upper, reach) > 0 ? span.upper : reach;
        }
        clusters.forEach(cluster -> cluster.sort(DataFile.OLDEST_FIRST));
        return clusters;
    }

    /** Joins neighbours in age that share no key into one run, in the order of their keys. */
    static List<List<DataFile>> runs(RunLayout layout, List<DataFile> oldestFirst) {
        List<NavigableMap<List<@Nullable Object>, Span>> runs = new ArrayList<>();
        for (DataFile file : oldestFirst) {
            Span span = span(layout, file);
            if (runs.isEmpty() || overlaps(runs.get(runs.size() - 1), span)) {
                runs.add(new TreeMap<>(Overlaps::compare));
            }
            runs.get(runs.size() - 1).put(span.lower, span);
        }
        return runs.stream().map(run -> run.values().stream().map(Span::file).toList()).toList();
    }

    private static boolean overlaps(NavigableMap<List<@Nullable Object>, Span> run, Span span) {
        Map.Entry<List<@Nullable Object>, Span> before = run.floorEntry(span.upper);
        return before != null && compare(before.getValue().upper, span.lower) >= 0;
    }

    private static Span span(RunLayout layout, DataFile file) {
        List<@Nullable Object> lower = new ArrayList<>();
        List<@Nullable Object> upper = new ArrayList<>();
        for (RunLayout.Part part : layout.columns().subList(0, layout.keyLength())) {
            ColumnStatistics known = RunLayout.statistics(file, part.field());
            lower.add(known.nulls() == 0 ? known.min() : null);
            upper.add(known.allNull() ? null : Objects.requireNonNullElse(known.max(), ABOVE_ALL));
        }
        return new Span(file, lower, upper);
    }

    private static int compare(List<@Nullable Object> left, List<@Nullable Object> right) {
        for (int part = 0; part < left.size(); part++) {
            int order = compareValues(left.get(part), right.get(part));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private static int compareValues(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left != null, right != null);
        }
        if (left == ABOVE_ALL || right == ABOVE_ALL) {
            return Boolean.compare(left == ABOVE_ALL, right == ABOVE_ALL);
        }
        return Scalars.compare(left, right);
    }
}
