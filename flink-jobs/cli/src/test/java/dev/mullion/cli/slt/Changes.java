package dev.mullion.cli.slt;

import dev.mullion.columnar.UserError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Folds the changes of a stream into the rows that it ends with. */
public final class Changes {
    private Changes() {}

    /** Each change starts with its kind. Fails on one that takes back a row which is not there. */
    public static <T> List<List<T>> fold(List<List<T>> changes) {
        Map<List<T>, Integer> counts = new LinkedHashMap<>();
        for (List<T> change : changes) {
            int step = String.valueOf(change.get(0)).startsWith("+") ? 1 : -1;
            if (counts.merge(change.subList(1, change.size()), step, Integer::sum) < 0) {
                throw new UserError("The stream took back a row that it had not given: " + change);
            }
        }
        List<List<T>> rows = new ArrayList<>();
        counts.forEach((row, count) -> rows.addAll(Collections.nCopies(count, row)));
        return rows;
    }
}
