package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableDefinition;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Which columns of some files go into which columns of a table, which may not exist yet.
 *
 * @param positions the files' columns
 * @param targets the table's column for each
 * @param warnings name the columns on either side that have no partner
 */
record ColumnMatch(List<Integer> positions, List<ColumnDefinition> targets, List<String> warnings) {
    static ColumnMatch byName(
            List<ColumnDefinition> found,
            Optional<TableDefinition> table,
            List<String> chosen,
            Path file) {
        List<String> labels = names(found);
        if (chosen.isEmpty() && table.isPresent()) {
            return whole(labels, table.get(), file);
        }
        List<Integer> positions = chosen.isEmpty() ? all(found) : new ArrayList<>();
        for (String name : chosen) {
            positions.add(
                    find(name, labels)
                            .orElseThrow(
                                    () ->
                                            new UserError(
                                                    "%s has no column '%s'. It has: %s."
                                                            .formatted(
                                                                    file,
                                                                    name,
                                                                    String.join(", ", labels)))));
        }
        return new ColumnMatch(
                positions,
                positions.stream()
                        .map(found::get)
                        .map(
                                column ->
                                        table.map(known -> target(column.name(), known, file))
                                                .orElse(column))
                        .toList(),
                List.of());
    }

    /**
     * A column that the table lacks may be a misspelt one, unless the file fills all of the
     * table's.
     */
    private static ColumnMatch whole(List<String> labels, TableDefinition table, Path file) {
        List<String> stored = names(table.storedColumns());
        List<Integer> positions = new ArrayList<>();
        List<String> extra = new ArrayList<>();
        List<String> unfilled = new ArrayList<>(table.columnNames());
        for (int at = 0; at < labels.size(); at++) {
            Optional<Integer> column = find(labels.get(at), stored);
            if (column.isPresent()) {
                positions.add(at);
                unfilled.remove(stored.get(column.get()));
            } else {
                extra.add(labels.get(at));
            }
        }
        List<String> warnings = new ArrayList<>();
        if (!extra.isEmpty() && !unfilled.isEmpty()) {
            throw lacks(extra.get(0), table, file);
        } else if (!extra.isEmpty()) {
            warnings.add(
                    "Columns that the table lacks are left out: %s."
                            .formatted(String.join(", ", extra)));
        } else if (!unfilled.isEmpty()) {
            warnings.add(
                    "Columns that the files lack get their defaults: %s."
                            .formatted(String.join(", ", unfilled)));
        }
        return new ColumnMatch(
                positions,
                positions.stream().map(at -> target(labels.get(at), table, file)).toList(),
                warnings);
    }

    static ColumnMatch byPosition(
            List<ColumnDefinition> found,
            Optional<TableDefinition> table,
            List<String> chosen,
            Path file) {
        List<String> names =
                chosen.isEmpty()
                        ? table.map(TableDefinition::columnNames).orElse(names(found))
                        : chosen;
        if (names.size() != found.size()) {
            throw new UserError(
                    ("%s has %d fields for the %d columns (%s). List the columns that it fills, or"
                                    + " set the option 'column_separator'.")
                            .formatted(file, found.size(), names.size(), String.join(", ", names)));
        }
        List<ColumnDefinition> targets = new ArrayList<>();
        for (String name : names) {
            ColumnDefinition inferred = ColumnDefinition.of(name, found.get(targets.size()).type());
            targets.add(table.map(known -> known.storedColumn(name)).orElse(inferred));
        }
        return new ColumnMatch(all(found), targets, List.of());
    }

    private static ColumnDefinition target(String label, TableDefinition table, Path file) {
        return find(label, names(table.storedColumns()))
                .map(table.storedColumns()::get)
                .orElseThrow(() -> lacks(label, table, file));
    }

    private static UserError lacks(String label, TableDefinition table, Path file) {
        return new UserError(
                ("%s has a column '%s', which the table lacks (it has: %s)."
                                + " Rename it or list the columns to load; if that line is no"
                                + " header, set the option 'skip_lines', or 'format' to csv.")
                        .formatted(file, label, String.join(", ", table.columnNames())));
    }

    /** Finds a name in any case, or else by its letters and digits: "Order ID" is order_id. */
    private static Optional<Integer> find(String name, List<String> names) {
        Optional<Integer> exact =
                all(names).stream().filter(at -> names.get(at).equalsIgnoreCase(name)).findFirst();
        if (exact.isPresent()) {
            return exact;
        }
        List<Integer> alike =
                all(names).stream().filter(at -> bare(names.get(at)).equals(bare(name))).toList();
        return alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty();
    }

    private static String bare(String name) {
        return Normalizer.normalize(Survey.fold(name), Normalizer.Form.NFKC)
                .replaceAll("[-_\\s]", "");
    }

    private static List<String> names(List<ColumnDefinition> columns) {
        return columns.stream().map(ColumnDefinition::name).toList();
    }

    private static List<Integer> all(List<?> items) {
        return IntStream.range(0, items.size()).boxed().toList();
    }
}
