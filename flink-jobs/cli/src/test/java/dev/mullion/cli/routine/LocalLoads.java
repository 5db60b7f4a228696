package dev.mullion.cli.routine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.Result;
import dev.mullion.cli.Session;
import dev.mullion.cli.cluster.Cluster;
import dev.mullion.cli.cluster.SessionEnvironment;
import dev.mullion.connector.broker.KafkaBroker;
import dev.mullion.sql.routine.RoutineRunner;
import dev.mullion.store.Warehouse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** A warehouse whose Routine Loads run in this process. A job has the name of its table. */
final class LocalLoads implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(Long.getLong("routine.wait", 120));

    final KafkaBroker kafka = KafkaBroker.shared();
    final Warehouse warehouse;
    final Session session;
    final RoutineRunner server;
    private final String prefix = UUID.randomUUID() + "-";

    LocalLoads(Path folder) {
        warehouse = Warehouse.open(folder.toString());
        session = new Session(warehouse, Cluster.EMBEDDED);
        server = RoutineRunner.ofServer(warehouse, () -> new SessionEnvironment(Cluster.EMBEDDED));
    }

    String topic(String job) {
        return prefix + job;
    }

    /** Creates a table, and a topic of one partition with these messages. */
    void prepare(String job, String table, String... messages) {
        run("CREATE TABLE " + job + " " + table);
        kafka.createTopic(topic(job), 1);
        send(job, messages);
    }

    void send(String job, String... messages) {
        kafka.send(topic(job), 0, messages);
    }

    /** Creates a job that reads from the beginning, and commits each second. */
    Result create(String job, String clauses, String properties) {
        return create(
                job, clauses, properties, "'property.kafka_default_offsets'='OFFSET_BEGINNING'");
    }

    Result create(String job, String clauses, String properties, String source) {
        return run(
                """
                CREATE ROUTINE LOAD %s ON %1$s %s PROPERTIES ('max_batch_interval'='1', %s)
                FROM KAFKA ('kafka_broker_list'='%s', 'kafka_topic'='%s', %s)"""
                        .formatted(job, clauses, properties, kafka.address(), topic(job), source));
    }

    Result run(String sql) {
        return session.execute(sql);
    }

    /** A row is its values with a bar between them. */
    List<String> rows(String sql) {
        return run(sql).rows().stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("|")))
                .toList();
    }

    String shown(String job, String column) {
        Result result = run("SHOW ALL ROUTINE LOAD FOR " + job);
        List<Object> newest = result.rows().get(result.rows().size() - 1);
        return String.valueOf(newest.get(result.columns().indexOf(column)));
    }

    void await(String job, String column, String part) {
        long start = System.nanoTime();
        while (!shown(job, column).contains(part)
                && System.nanoTime() - start < DEADLINE.toNanos()) {
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
        assertThat(shown(job, column))
                .as(() -> rows("SHOW ALL ROUTINE LOAD FOR " + job).toString())
                .contains(part);
    }

    /** Waits until the job has dealt with so many rows, whatever became of them. */
    void awaitRows(String job, long count) {
        await(job, "Statistic", "\"totalRows\":" + count + ",");
    }

    @Override
    public void close() {
        server.close();
        session.close();
    }
}
