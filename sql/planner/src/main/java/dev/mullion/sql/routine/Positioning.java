package dev.mullion.sql.routine;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.kafka.Topic;
import dev.mullion.store.routine.Progress.Position;
import dev.mullion.store.routine.RoutineJob.Source;
import dev.mullion.store.routine.Starts;
import dev.mullion.store.routine.Starts.Start;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the offset of each partition that a job reads.
 *
 * @param late whether the statement that gave the starts has returned. The end of a partition is
 *     then found by that statement's time, so that nothing sent since is passed over.
 */
record Positioning(Source source, Topic topic, boolean late) {

    static boolean isApplied(Starts starts, @Nullable Position stored) {
        return stored != null && stored.revision() >= starts.revision();
    }

    static List<Integer> partitions(Source source, Topic.Description topic) {
        return source.partitions().isEmpty()
                ? IntStream.range(0, topic.partitions()).boxed().toList()
                : source.partitions();
    }

    Position from(@Nullable Position stored) {
        Topic.Description found = topic.describe();
        Starts starts = source.starts();
        boolean applied = isApplied(starts, stored);
        Map<Integer, Long> offsets = new TreeMap<>();
        if (stored != null && stored.topicId().equals(found.id())) {
            offsets.putAll(stored.offsets());
        } else if (applied) {
            throw new UserError(
                    ("The topic '%s' is not the one that the job has read: it was created again, or"
                                    + " is on another cluster. Say where to start with ALTER ROUTINE LOAD"
                                    + " ... FROM KAFKA (\"%s\" = \"OFFSET_BEGINNING\"), then RESUME.")
                            .formatted(topic.name(), SourceProperties.DEFAULT_OFFSETS));
        }
        Map<Integer, Start> listed = applied ? Map.of() : starts.listed();
        Stream.concat(source.partitions().stream(), listed.keySet().stream())
                .forEach(partition -> checkExists(partition, found));
        Map<Start, List<Integer>> wanted = new HashMap<>();
        for (int partition : partitions(source, found)) {
            if (listed.containsKey(partition) || !offsets.containsKey(partition)) {
                Start others = applied ? Start.BEGINNING : starts.others();
                wanted.computeIfAbsent(
                                listed.getOrDefault(partition, others), start -> new ArrayList<>())
                        .add(partition);
            }
        }
        wanted.forEach((start, partitions) -> offsets.putAll(find(start, partitions)));
        return new Position(topic.name(), found.id(), starts.revision(), offsets);
    }

    private Map<Integer, Long> find(Start start, List<Integer> partitions) {
        return switch (start.kind()) {
            case OFFSET ->
                    partitions.stream().collect(Collectors.toMap(at -> at, at -> start.value()));
            case BEGINNING -> topic.beginnings(partitions);
            case END -> late ? topic.at(partitions, start.value()) : topic.ends(partitions);
            case TIME -> topic.at(partitions, start.value());
        };
    }

    private void checkExists(int partition, Topic.Description found) {
        if (partition >= found.partitions()) {
            throw new UserError(
                    "The topic '%s' has no partition %d, only 0 to %d. Correct kafka_partitions."
                            .formatted(topic.name(), partition, found.partitions() - 1));
        }
    }
}
