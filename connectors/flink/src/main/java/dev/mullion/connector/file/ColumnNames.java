package dev.mullion.connector.file;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The names of a file's columns. */
public final class ColumnNames {
    private ColumnNames() {}

    /** Numbers the labels that repeat, in any case: a, a_2. Empty ones stay empty. */
    public static List<String> distinct(List<String> labels) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = new ArrayList<>();
        for (String label : labels) {
            String name = label;
            for (int copy = 2; !label.isEmpty() && !taken.add(name); copy++) {
                name = label + "_" + copy;
            }
            names.add(name);
        }
        return names;
    }
}
