package dev.mullion.sql.group;

import static java.util.stream.Collectors.joining;

import dev.mullion.columnar.group.Grouping;
import dev.mullion.runtime.group.GroupSteps;
import dev.mullion.sql.explain.SelfExplaining.Step;
import dev.mullion.sql.explain.SelfExplaining.Surroundings;
import java.util.ArrayList;
import java.util.List;

/** The lines of EXPLAIN for a GROUP BY. */
record GroupLines(GroupNode node, Surroundings surroundings) {
    List<Step> steps() {
        GroupSteps ids = node.stepIds();
        if (node.route != GroupNode.Route.SHUFFLED) {
            String where =
                    node.route == GroupNode.Route.SMALL ? " on one worker" : " within buckets";
            return List.of(new Step("Aggregate" + what() + where, ids.result()));
        }
        List<Step> steps = new ArrayList<>();
        steps.add(new Step("Final aggregate" + what(), ids.result()));
        steps.add(new Step(exchange(names(node.getGroupSet().asList())), ids.shuffle()));
        steps.add(new Step("Partial aggregate" + what(), ids.partial()));
        Grouping grouping = GroupCalls.compile(node);
        if (grouping.distinctFeeds() > 0) {
            String rows =
                    grouping.feeds().subList(0, grouping.distinctFeeds()).stream()
                            .map(feed -> names(feed.columns()))
                            .collect(joining(" | "));
            steps.add(new Step("Final distinct: " + rows, ids.distinct()));
            steps.add(new Step(exchange(rows), ids.distinctShuffle()));
            steps.add(new Step("Partial distinct: " + rows, ids.partialDistinct()));
        }
        return steps;
    }

    private String what() {
        String calls =
                node.getAggCallList().stream()
                        .map(surroundings::call)
                        .distinct()
                        .collect(joining(", "));
        String keys = names(node.getGroupSet().asList());
        return (calls.isEmpty() ? "" : ": " + calls)
                + (keys.isEmpty() ? "" : " (hash group by: " + keys + ")");
    }

    private String exchange(String keys) {
        return (keys.isEmpty() ? "Gather (" : "Repartition (hash keys: " + keys + "; ")
                + surroundings.nextSlice()
                + ")";
    }

    private String names(List<Integer> columns) {
        return columns.stream().map(surroundings.inputColumns()::get).collect(joining(", "));
    }
}
