package dev.mullion.store;

import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.StandInS3.Answer;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.io.NumberedFiles;
import dev.mullion.store.lease.LeaseScope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Compare-and-set on a store that loses answers, delays requests, or cannot do it at all. */
class S3CommitTest {
    private final StandInS3 s3 = new StandInS3();
    private final Warehouse warehouse = open();
    private final NumberedFiles versions = new NumberedFiles(warehouse.root().resolve("v"), "", "");

    S3CommitTest() throws IOException {}

    @AfterEach
    void stop() {
        s3.close();
    }

    @Test
    void aStoreThatIgnoresTheConditionIsRefusedBeforeTheFirstWrite() {
        s3.honoursConditions = false;
        assertRefused();
    }

    @Test
    void aStoreThatRejectsTheConditionIsRefused() {
        s3.always("PUT .*", apply -> Answer.error(501, "NotImplemented"));
        assertRefused();
    }

    @Test
    void aLoadWhoseAnswerIsLostIsAppliedOnce() {
        warehouse.createTable(T, table(SqlType.INT).build());
        s3.once("PUT .*/snapshot-2", appliedThen(StandInS3.LOST));
        s3.once("PUT .*/snapshot-3", appliedThen(Answer.error(500, "InternalError")));
        s3.once("PUT .*/snapshot-4", apply -> Answer.error(409, "ConditionalRequestConflict"));
        for (int value = 1; value <= 3; value++) {
            TestWarehouse.insert(warehouse, List.of(row(value)));
        }

        assertThat(LeaseScope.call(() -> Fixtures.rows(open())))
                .containsExactlyInAnyOrder("1", "2", "3");
        assertThat(s3.keys(".*/snapshot-.*")).hasSize(4);
    }

    @Test
    void aRefusalOfOurOwnRepeatedRequestIsNoLoss() {
        s3.once(
                "PUT catalog/1.json",
                apply -> {
                    var unused = apply.get();
                    return apply.get();
                });

        assertThat(warehouse.createDatabase("d")).isTrue();
    }

    @Test
    void aRivalWithTheSameBytesIsNotMistakenForUs() {
        s3.once(
                "PUT v/1",
                apply -> {
                    publish(1, "same");
                    return Answer.error(504, "GatewayTimeout");
                });

        assertThat(publish(1, "same")).isFalse();
        assertThat(versions.read(1)).contains("{\"by\":\"same\"}");
    }

    @Test
    void aWinIsKnownEvenIfTheVersionExpiresBeforeItIsReadBack() {
        s3.once(
                "PUT v/1",
                apply -> {
                    var unused = apply.get();
                    overtake(2, 3);
                    return Answer.error(500, "InternalError");
                });

        assertThat(publish(1, "ours")).isTrue();
        assertThat(versions.list()).containsOnlyKeys(3L);
    }

    @Test
    void aCommitterPausedAtItsLastStepCannotTakeAFreedNumber() throws IOException {
        publish(1, "first");
        s3.once(
                "PUT v/2",
                apply -> {
                    overtake(2, 3);
                    return apply.get();
                });

        assertThat(publish(2, "stale")).isFalse();
        assertThat(publish(2, "stale") || publish(1, "stale")).isFalse();
        assertThat(versions.list()).containsOnlyKeys(3L);
        assertThat(versions.newest(2)).isEqualTo(3);
        assertThat(versions.read(2)).isEmpty();
        versions.removeBefore(3);
        assertThat(s3.keys(".*")).containsExactlyInAnyOrder("v/3", "v/.newest-3");
    }

    @Test
    void aRequestThatArrivesAfterItWasGivenUpCannotTakeAFreedNumber() {
        AtomicReference<Supplier<Answer>> delayed = new AtomicReference<>();
        s3.once(
                "PUT v/1",
                apply -> {
                    delayed.set(apply);
                    return Answer.error(504, "GatewayTimeout");
                });
        assertThat(publish(1, "first")).isTrue();
        overtake(2, 3);

        assertThat(delayed.get().get().status()).isEqualTo(412);
        assertThat(versions.list()).containsOnlyKeys(3L);
    }

    @Test
    void anOutcomeThatCannotBeReadBackIsReportedAsUnknownAndKeepsItsFiles() {
        warehouse.createTable(T, table(SqlType.INT).build());
        s3.once(
                "PUT .*/snapshot-2",
                apply -> {
                    s3.always("HEAD .*", later -> Answer.error(403, "ExpiredToken"));
                    return appliedThen(Answer.error(500, "InternalError")).answer(apply);
                });

        assertThatThrownBy(() -> TestWarehouse.insert(warehouse, List.of(row(1))))
                .hasMessageContaining("It is not known whether the change was made");
        s3.mend();
        assertThat(LeaseScope.call(() -> Fixtures.rows(open()))).containsExactly("1");
    }

    @Test
    void anOutageAfterTheCommitDoesNotHideIt() {
        warehouse.createTable(T, table(SqlType.INT).build());
        s3.once(
                "PUT .*/snapshot-2",
                apply -> {
                    s3.always(".*", later -> Answer.error(403, "ExpiredToken"));
                    return apply.get();
                });

        assertThatThrownBy(() -> TestWarehouse.insert(warehouse, List.of(row(1))))
                .hasMessageStartingWith("The load has committed, so do not run it again");
    }

    private void assertRefused() {
        assertThatThrownBy(() -> warehouse.createTable(T, table(SqlType.INT).build()))
                .hasMessageContaining("does not honour conditional puts (If-None-Match)");
        assertThat(s3.requests)
                .filteredOn(request -> request.startsWith("PUT"))
                .allMatch(request -> request.contains(".probe-"));
        assertThat(s3.keys(".*")).isEmpty();
    }

    private static StandInS3.Fault appliedThen(Answer answer) {
        return apply -> {
            var unused = apply.get();
            return answer;
        };
    }

    /** A rival publishes these versions, and removes all but the last. */
    private void overtake(long from, long to) {
        for (long number = from; number <= to; number++) {
            publish(number, "rival");
        }
        try {
            versions.removeBefore(to);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean publish(long number, String content) {
        try {
            return versions.publish(number, "{\"by\":\"" + content + "\"}");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Warehouse open() {
        return Warehouse.open(s3.address(), s3.options());
    }
}
