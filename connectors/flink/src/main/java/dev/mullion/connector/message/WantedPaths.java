package dev.mullion.connector.message;

import dev.mullion.udf.values.JsonPath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tree of JSON paths, so that one pass over a value finds all of them. */
final class WantedPaths {
    /** A field, and the rest of its path from a node. */
    record End(int field, JsonPath rest) {}

    /** The paths that end here, or go on with a step that needs the whole value. */
    final List<End> ends = new ArrayList<>();

    private final Map<String, WantedPaths> members = new HashMap<>();
    private final Map<Integer, WantedPaths> elements = new HashMap<>();
    private boolean anyCase;

    static WantedPaths of(List<JsonPath> paths) {
        WantedPaths root = new WantedPaths();
        for (int field = 0; field < paths.size(); field++) {
            root.add(field, paths.get(field).steps());
        }
        return root;
    }

    /** Members with these names, in any case. */
    static WantedPaths named(List<String> names) {
        WantedPaths root = new WantedPaths();
        root.anyCase = true;
        for (int field = 0; field < names.size(); field++) {
            String name = names.get(field);
            root.add(field, List.of(new JsonPath.Step(fold(name), 0, false)));
            root.members.put(name, root.members.get(fold(name)));
        }
        return root;
    }

    static boolean isPlain(JsonPath.Step step) {
        return !step.wildcard() && step.index() >= 0;
    }

    @Nullable WantedPaths member(String name) {
        WantedPaths exact = members.get(name);
        return exact == null && anyCase ? members.get(fold(name)) : exact;
    }

    @Nullable WantedPaths element(int index) {
        return elements.get(index);
    }

    boolean goesDeeper() {
        return !members.isEmpty() || !elements.isEmpty();
    }

    boolean wantsOnlyMembers() {
        return ends.isEmpty() && elements.isEmpty();
    }

    private void add(int field, List<JsonPath.Step> steps) {
        if (steps.isEmpty() || !isPlain(steps.get(0))) {
            ends.add(new End(field, new JsonPath(steps)));
            return;
        }
        String key = steps.get(0).key();
        WantedPaths next =
                key == null
                        ? elements.computeIfAbsent(steps.get(0).index(), at -> new WantedPaths())
                        : members.computeIfAbsent(key, name -> new WantedPaths());
        next.add(field, steps.subList(1, steps.size()));
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
