package dev.mullion.cli.routine;

import static dev.mullion.connector.broker.KafkaBroker.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.definition.TableName;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job's states and offsets, while its table and its topic change. */
class LifeCycleTest {
    private static final String NUMBERS = "(k INT)";
    private static LocalLoads loads;

    @BeforeAll
    static void start(@TempDir Path folder) {
        loads = new LocalLoads(folder);
    }

    @AfterAll
    static void stop() {
        loads.close();
    }

    @Test
    void aBadRowPausesAndTheUserDecides() {
        loads.prepare("life", NUMBERS, "1", "two", "3");
        loads.create("life", "", "");
        loads.await("life", "State", "PAUSED");
        assertThat(loads.shown("life", "ReasonOfStateChanged"))
                .contains(
                        "more than max_error_number",
                        "partition 0, offset 1",
                        "'two' is not a number");
        assertThat(keys("life")).containsExactly("1", "3");
        assertFails("PAUSE ROUTINE LOAD FOR life", "Could not transform PAUSED to PAUSED");

        loads.send("life", "4");
        loads.run("RESUME ROUTINE LOAD FOR life");
        loads.awaitRows("life", 4);
        assertThat(loads.rows("SHOW ROUTINE LOAD TASK WHERE JobName = 'life'"))
                .singleElement()
                .asString()
                .endsWith("|{\"0\":4}|life");
        assertFails("ALTER ROUTINE LOAD FOR life WHERE k > 0", "Only a PAUSED job");
        loads.run("PAUSE ROUTINE LOAD FOR `default`.life");
        loads.send("life", "5", "6");
        assertThat(loads.shown("life", "Lag")).isEqualTo("{\"0\":2}");

        loads.run(
                "ALTER ROUTINE LOAD FOR life COLUMNS (k, k = k * 10)"
                        + " FROM KAFKA ('kafka_partitions' = '0', 'kafka_offsets' = '3')");
        assertThat(loads.shown("life", "Progress")).isEqualTo("{\"0\":\"2\"}");
        loads.run("RESUME ROUTINE LOAD FOR life");
        loads.awaitRows("life", 7);
        assertThat(keys("life")).containsExactly("1", "3", "4", "40", "50", "60");

        String again = (String) loads.run("SHOW CREATE ROUTINE LOAD FOR life").rows().get(0).get(2);
        loads.run("STOP ROUTINE LOAD FOR life");
        assertThat(loads.shown("life", "State") + loads.shown("life", "Progress"))
                .isEqualTo("STOPPED{\"0\":\"5\"}");
        assertFails("RESUME ROUTINE LOAD FOR life", "Could not transform STOPPED to NEED_SCHEDULE");
        loads.send("life", "7");
        loads.run(again);
        loads.awaitRows("life", 1);
        assertThat(keys("life")).containsExactly("1", "3", "4", "40", "50", "60", "70");

        loads.run("DROP TABLE life");
        assertThat(loads.shown("life", "State")).isEqualTo("CANCELLED");
    }

    @Test
    void startsWhereItIsTold() {
        loads.prepare("from_end", NUMBERS, "1");
        loads.create("from_end", "", "", "'property.group.id'='" + loads.topic("group") + "'");
        loads.send("from_end", "2");
        loads.run("CREATE TABLE awaited " + NUMBERS);
        assertThat(loads.create("awaited", "", "", "").warnings())
                .singleElement()
                .asString()
                .contains("has no topic");
        loads.run("CREATE TABLE chosen " + NUMBERS);
        loads.kafka.createTopic(loads.topic("chosen"), 4);
        long noon = Instant.parse("2021-03-01T12:00:00Z").toEpochMilli();
        try (KafkaProducer<String, String> producer = loads.kafka.producer(Map.of())) {
            for (int k = 0; k < 12; k++) {
                var unused =
                        producer.send(
                                new ProducerRecord<>(
                                        loads.topic("chosen"),
                                        k / 3,
                                        noon + k * 1000L,
                                        null,
                                        "" + k));
            }
        }
        loads.create(
                "chosen",
                "",
                "'timezone'='+01:00'",
                "'kafka_partitions'='0,1,2', 'kafka_offsets'='2, OFFSET_END, 2021-03-01 13:00:07'");
        loads.await("awaited", "State", "PAUSED");
        loads.kafka.createTopic(loads.topic("awaited"), 1);
        loads.send("awaited", "1");

        loads.awaitRows("from_end", 1);
        assertThat(keys("from_end")).containsExactly("2");
        loads.awaitRows("chosen", 3);
        assertThat(keys("chosen")).containsExactly("2", "7", "8");
        loads.awaitRows("awaited", 1);

        loads.run("PAUSE ROUTINE LOAD FOR from_end");
        String alter = "ALTER ROUTINE LOAD FOR from_end FROM KAFKA ";
        loads.run(alter + "('kafka_partitions' = '0', 'kafka_offsets' = '2')");
        loads.run(alter + "('kafka_topic' = '" + loads.topic("awaited") + "')");
        loads.send("awaited", "5");
        loads.run("RESUME ROUTINE LOAD FOR from_end");
        loads.awaitRows("from_end", 2);
        assertThat(keys("from_end")).containsExactly("2", "5");
    }

    @Test
    void followsItsTableAndTopic() {
        loads.prepare(
                "growing",
                "(k INT, n BIGINT SUM) AGGREGATE KEY (k)"
                        + " PARTITION BY RANGE (k) (PARTITION p0 VALUES LESS THAN (10))",
                "1\t1");
        loads.create("growing", "", "");
        loads.awaitRows("growing", 1);
        loads.run("ALTER TABLE growing ADD PARTITION p1 VALUES LESS THAN (20)");
        loads.run("ALTER TABLE growing ADD COLUMN tag VARCHAR(5) DEFAULT 'none' AFTER k");
        loads.run("ALTER TABLE growing ADD ROLLUP by_tag (tag, n)");
        loads.run("RENAME TABLE growing TO grown");
        get(
                loads.kafka
                        .admin()
                        .createPartitions(
                                Map.of(loads.topic("growing"), NewPartitions.increaseTo(2)))
                        .all());
        loads.kafka.awaitLeaders(loads.topic("growing"), 2);
        loads.kafka.send(loads.topic("growing"), 1, "15\tnew\t20");
        loads.send("growing", "2\t300");
        loads.awaitRows("growing", 3);
        assertThat(loads.rows("SELECT * FROM grown ORDER BY k"))
                .containsExactly("1|none|1", "2|none|300", "15|new|20");
        String byTag = "SELECT tag, sum(n) FROM grown GROUP BY tag ORDER BY tag";
        assertThat(loads.rows("EXPLAIN " + byTag).toString()).contains("rollup: by_tag");
        assertThat(loads.rows(byTag)).containsExactly("new|20", "none|301");

        loads.run("ALTER TABLE grown RENAME COLUMN n total");
        loads.await("growing", "ReasonOfStateChanged", "Column 'n' was renamed to 'total'");
    }

    @Test
    void pausesRatherThanGuessColumns() {
        loads.prepare("swapped", "(k INT, b INT, c INT) DUPLICATE KEY (k)");
        loads.create("swapped", "", "");
        loads.run("ALTER TABLE swapped DROP COLUMN b");
        loads.run("ALTER TABLE swapped ADD COLUMN d INT");
        loads.send("swapped", "1\t2\t3");
        loads.await("swapped", "ReasonOfStateChanged", "were (k, b, c) and are now (k, c, d)");
        loads.run("ALTER ROUTINE LOAD FOR swapped COLUMNS (k, b, c)");
        loads.run("RESUME ROUTINE LOAD FOR swapped");
        loads.awaitRows("swapped", 1);
        assertThat(loads.rows("SELECT * FROM swapped")).containsExactly("1|3|null");
    }

    @Test
    void pausesRatherThanMissMessages() {
        loads.prepare("expired", NUMBERS, "1");
        loads.create("expired", "", "");
        loads.prepare("replaced", NUMBERS, "1");
        loads.create("replaced", "", "");
        loads.awaitRows("expired", 1);
        loads.awaitRows("replaced", 1);

        loads.run("PAUSE ROUTINE LOAD FOR expired");
        loads.send("expired", "2", "3");
        TopicPartition only = new TopicPartition(loads.topic("expired"), 0);
        get(loads.kafka.admin().deleteRecords(Map.of(only, RecordsToDelete.beforeOffset(2))).all());
        loads.run("RESUME ROUTINE LOAD FOR expired");
        get(loads.kafka.admin().deleteTopics(List.of(loads.topic("replaced"))).all());
        loads.kafka.createTopic(loads.topic("replaced"), 1);
        loads.send("replaced", "2", "3");

        loads.await("expired", "ReasonOfStateChanged", "at offset 1 of partition 0");
        loads.run(
                "ALTER ROUTINE LOAD FOR expired"
                        + " FROM KAFKA ('kafka_partitions' = '0', 'kafka_offsets' = 'OFFSET_BEGINNING')");
        loads.run("RESUME ROUTINE LOAD FOR expired");
        loads.await("replaced", "ReasonOfStateChanged", "was created again");
        loads.run(
                "ALTER ROUTINE LOAD FOR replaced"
                        + " FROM KAFKA ('property.kafka_default_offsets' = 'OFFSET_BEGINNING')");
        loads.run("RESUME ROUTINE LOAD FOR replaced");
        loads.awaitRows("expired", 2);
        assertThat(keys("expired")).containsExactly("1", "3");
        loads.awaitRows("replaced", 3);
        assertThat(keys("replaced")).containsExactly("1", "2", "3");
    }

    @Test
    void passesGapsAndThenRests() {
        loads.prepare("gaps", NUMBERS, "1", null, "");
        loads.create("gaps", "", "");
        String topic = loads.topic("gaps");
        try (KafkaProducer<String, String> producer =
                loads.kafka.producer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            producer.beginTransaction();
            get(producer.send(new ProducerRecord<>(topic, "2")));
            producer.commitTransaction();
            producer.beginTransaction();
            get(producer.send(new ProducerRecord<>(topic, "3")));
            producer.abortTransaction();
        }
        // Each transaction's marker takes an offset.
        loads.await("gaps", "Progress", "{\"0\":\"6\"}");
        assertThat(loads.shown("gaps", "Lag")).isEqualTo("{\"0\":0}");
        assertThat(loads.shown("gaps", "Statistic")).contains("\"emptyMessages\":2,");
        assertThat(keys("gaps")).containsExactly("1", "2");

        long change = lastChange("gaps");
        loads.prepare("busy", NUMBERS, "1");
        loads.create("busy", "", "");
        loads.awaitRows("busy", 1);
        loads.send("busy", "2");
        loads.awaitRows("busy", 2);
        assertThat(lastChange("gaps")).as("an idle job's commits").isEqualTo(change);
    }

    @Test
    void rowsWaitForALongerInterval() {
        loads.prepare("slow", NUMBERS);
        loads.create("slow", "", "");
        loads.run("PAUSE ROUTINE LOAD FOR slow");
        loads.run("ALTER ROUTINE LOAD FOR slow PROPERTIES ('max_batch_interval' = '2')");
        loads.run("RESUME ROUTINE LOAD FOR slow");
        for (int k = 1; k <= 4; k++) {
            loads.send("slow", "" + k);
            loads.awaitRows("slow", k);
        }
        assertThat(keys("slow")).containsExactly("1", "2", "3", "4");
    }

    private static long lastChange(String table) {
        return loads.warehouse.table(new TableName("default", table)).snapshot().lastChange();
    }

    private static List<String> keys(String table) {
        return loads.rows("SELECT k FROM " + table + " ORDER BY k");
    }

    private static void assertFails(String sql, String message) {
        assertThatThrownBy(() -> loads.run(sql)).hasMessageContaining(message);
    }
}
