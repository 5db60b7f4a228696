package dev.mullion.columnar.group;

import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.sort.SortKey;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a GROUP BY computes: its keys, then its calls. The calls that are not DISTINCT share one
 * feed. The others have a feed for each set of arguments, whose rows a grouping of their own has
 * made distinct; that way even one group's values are spread over all workers and can spill.
 *
 * @param types of the input's columns
 * @param feeds first the {@code distinctFeeds}, then at most one that has every input row
 */
public record Grouping(
        List<ColumnType> types,
        List<Integer> keys,
        List<GroupCall> calls,
        List<Feed> feeds,
        int distinctFeeds)
        implements Serializable {

    public static Grouping of(List<ColumnType> types, List<Integer> keys, List<GroupCall> calls) {
        Map<List<Integer>, List<Integer>> distinct = new LinkedHashMap<>();
        List<Integer> plain = new ArrayList<>();
        for (int index = 0; index < calls.size(); index++) {
            GroupCall call = calls.get(index);
            if (call.needsDistinctRows()) {
                distinct.computeIfAbsent(
                                afterKeys(keys, call.columns()), columns -> new ArrayList<>())
                        .add(index);
            } else {
                plain.add(index);
            }
        }
        List<Feed> feeds = new ArrayList<>();
        distinct.forEach((columns, indexes) -> feeds.add(new Feed(columns, indexes)));
        if (!plain.isEmpty() || feeds.isEmpty()) {
            feeds.add(
                    new Feed(
                            afterKeys(
                                    keys,
                                    plain.stream().map(calls::get).flatMap(GroupCall::columns)),
                            plain));
        }
        return new Grouping(types, keys, calls, feeds, distinct.size());
    }

    /** The grouping whose result is the rows of one of the distinct feeds. */
    Grouping distinctRows(int feed) {
        return of(types, feeds.get(feed).columns(), List.of());
    }

    /** The keys as they lie in the blocks of any feed. */
    List<SortKey> leadingKeys() {
        return IntStream.range(0, keys.size())
                .mapToObj(key -> SortKey.ascending(key, types.get(keys.get(key))))
                .toList();
    }

    private static List<Integer> afterKeys(List<Integer> keys, Stream<Integer> columns) {
        return Stream.concat(keys.stream(), columns.sorted()).distinct().toList();
    }
}
