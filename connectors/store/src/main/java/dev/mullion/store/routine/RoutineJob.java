package dev.mullion.store.routine;

import dev.mullion.store.definition.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Routine Load as the user defined it. How far it has come is in its table's {@link Progress}.
 *
 * @param table its name when the job was created, in the job's database
 * @param end null while the job is live
 */
public record RoutineJob(
        long id,
        String name,
        TableName table,
        String tableId,
        long createdMillis,
        Definition definition,
        @Nullable End end) {

    /**
     * @param mergeType APPEND, MERGE or DELETE
     * @param clauses as they were written, such as {@code WHERE a > 0}
     * @param columns the table's when the job was created
     */
    public record Definition(
            String mergeType,
            List<String> clauses,
            Map<String, String> properties,
            Source source,
            List<KnownColumn> columns,
            String comment) {

        Definition withSource(Source next) {
            return new Definition(mergeType, clauses, properties, next, columns, comment);
        }
    }

    /**
     * @param partitions none for all
     * @param client the properties of Kafka's client, secrets included
     * @param owner the account that gave them
     */
    public record Source(
            String brokers,
            String topic,
            List<Integer> partitions,
            Starts starts,
            Map<String, String> client,
            String owner) {

        /** It leaves out the secrets. */
        @Override
        public String toString() {
            return topic + " at " + brokers;
        }
    }

    /**
     * @param id its physical column, which outlasts a renaming
     */
    public record KnownColumn(String name, int id) {}

    /**
     * @param state STOPPED or CANCELLED
     */
    public record End(String state, String reason, long millis, Progress progress) {}

    /** Its key in the table's progress. */
    public String key() {
        return Long.toString(id);
    }

    public RoutineJob redefined(Definition next) {
        return new RoutineJob(id, name, table, tableId, createdMillis, next, end);
    }

    /** A job that has ended forgets its client's properties. */
    RoutineJob ended(End how) {
        Source source = definition.source();
        Source forgetful =
                new Source(
                        source.brokers(),
                        source.topic(),
                        source.partitions(),
                        source.starts(),
                        Map.of(),
                        source.owner());
        return new RoutineJob(
                id, name, table, tableId, createdMillis, definition.withSource(forgetful), how);
    }
}
