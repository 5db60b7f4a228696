package dev.mullion.cli.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.mullion.store.definition.TableModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a query of one table may return. A lane runs one command at a time, so its rows go through a
 * known line of states. A query must show each lane in one of the states that it had while the
 * query took its snapshot, less the days that had expired, which are the same for all lanes.
 */
final class Model {
    private final boolean replaces;
    private final FastClock clock;
    private final List<Line> lines;

    /** The days before this one are known to have expired. */
    private long firstDay;

    private record Key(long day, long k) {}

    private static final class State {
        final Map<Key, Long> rows;
        final NavigableMap<Long, Long> sums = new TreeMap<>();
        boolean seen;
        boolean refuted;

        State(Map<Key, Long> rows) {
            this.rows = rows;
            rows.forEach((key, v) -> sums.merge(key.day(), v, Long::sum));
        }
    }

    private static final class Line {
        final List<State> states = new ArrayList<>(List.of(new State(Map.of())));

        /** The newest state that is known to be committed. At most one follows it. */
        int settled;
    }

    /** What was known at a moment. */
    record Mark(List<Integer> settled, List<Integer> begun, long firstDay, long today) {}

    Model(TableModel model, int lanes, FastClock clock) {
        this.clock = clock;
        replaces = model == TableModel.UNIQUE;
        lines = Stream.generate(Line::new).limit(lanes).toList();
        firstDay = clock.today() - 1;
    }

    /** A load or a delete is about to be sent. */
    synchronized void begin(Command command) {
        Line line = lines.get(command.lane());
        Map<Key, Long> rows = new HashMap<>(line.states.get(line.settled).rows);
        if (command.kind() == Command.Kind.DELETE) {
            rows.keySet().removeIf(key -> command.deletes(key.k()));
        } else {
            for (Command.Row row : command.rows()) {
                rows.merge(
                        new Key(row.day(), row.k()), row.v(), (old, v) -> replaces ? v : old + v);
            }
        }
        line.states.add(new State(rows));
    }

    /** The command that was begun has taken effect, or never will. */
    synchronized void end(int lane, boolean applied) {
        Line line = lines.get(lane);
        if (!applied) {
            State begun = line.states.get(line.settled + 1);
            assertThat(begun.seen).as("a query saw a change that then was not there").isFalse();
            begun.refuted = true;
            line.states.add(new State(line.states.get(line.settled).rows));
        }
        line.settled = line.states.size() - 1;
    }

    /**
     * Whether these rows of a snapshot that starts with this day lack the change that was begun.
     */
    synchronized boolean isUnchanged(int lane, Sums found, long itsFirstDay) {
        Line line = lines.get(lane);
        return line.states.get(line.settled).sums.tailMap(itsFirstDay).equals(found.of(lane));
    }

    synchronized void expiredBefore(long day) {
        firstDay = Math.max(firstDay, day);
    }

    synchronized Mark mark() {
        return new Mark(
                lines.stream().map(line -> line.settled).toList(),
                lines.stream().map(line -> line.states.size() - 1).toList(),
                firstDay,
                clock.today());
    }

    /** Fails unless a snapshot that was taken between two marks may have these rows. */
    synchronized void verify(Sums found, Mark before, Mark after) {
        List<State> witnessed = null;
        for (long first = before.firstDay(); first < after.today(); first++) {
            List<List<State>> matches = matches(found, before, after, first);
            if (matches.stream().noneMatch(List::isEmpty)) {
                List<State> certain =
                        matches.stream()
                                .filter(states -> states.size() == 1)
                                .map(states -> states.get(0))
                                .toList();
                witnessed =
                        witnessed == null
                                ? certain
                                : witnessed.stream().filter(certain::contains).toList();
            }
        }
        if (witnessed == null) {
            fail(
                    "A query returned %s. From day %d on, the lanes may have %s.",
                    found.byLane(),
                    before.firstDay(),
                    IntStream.range(0, lines.size())
                            .mapToObj(
                                    lane ->
                                            possible(lane, before, after)
                                                    .map(state -> state.sums)
                                                    .toList())
                            .toList());
        }
        witnessed.forEach(state -> state.seen = true);
    }

    private List<List<State>> matches(Sums found, Mark before, Mark after, long first) {
        return IntStream.range(0, lines.size())
                .mapToObj(
                        lane ->
                                possible(lane, before, after)
                                        .filter(
                                                state ->
                                                        state.sums
                                                                .tailMap(first)
                                                                .equals(found.of(lane)))
                                        .toList())
                .toList();
    }

    private Stream<State> possible(int lane, Mark before, Mark after) {
        return lines
                .get(lane)
                .states
                .subList(before.settled().get(lane), after.begun().get(lane) + 1)
                .stream()
                .filter(state -> !state.refuted);
    }
}
