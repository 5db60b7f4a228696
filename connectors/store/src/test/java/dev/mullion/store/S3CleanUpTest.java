package dev.mullion.store;

import static dev.mullion.store.Fixtures.OVERWRITE;
import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.rows;
import static dev.mullion.store.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.StandInS3.Answer;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.io.Location;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.lease.Turns;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Leases and turns where there are no file locks. */
class S3CleanUpTest {
    private static final String DATA = ".*\\.parquet";

    private final StandInS3 s3 = new StandInS3();
    private final Warehouse warehouse = Warehouse.open(s3.address(), s3.options());

    S3CleanUpTest() throws IOException {
        warehouse.createTable(T, table(SqlType.INT).build());
        overwrite(0);
    }

    @AfterEach
    void stop() {
        s3.close();
    }

    @Test
    void aRunningQueryKeepsItsFilesUntilItEnds() {
        LeaseScope query = LeaseScope.open();
        try (query) {
            TableSnapshot snapshot = warehouse.table(T).snapshot();
            query.detach();
            overwrite(1);
            cleanAfter(Duration.ofMinutes(20));
            assertThat(rows(snapshot)).containsExactly("0");
        }
        cleanAfter(Duration.ZERO);

        assertThat(s3.keys(DATA)).hasSize(1);
        assertThat(s3.keys(".*/(snapshot|lease)/.*"))
                .map(key -> key.replaceAll(".*/", ""))
                .containsExactlyInAnyOrder("snapshot-3", ".newest-3");
    }

    @Test
    void anInnerScopeSharesTheLeaseOfAnOuterOneAndMayOutliveIt() {
        LeaseScope outer = LeaseScope.open();
        warehouse.table(T).snapshot();
        s3.requests.clear();
        overwrite(1);
        LeaseScope inner = LeaseScope.open();
        TableSnapshot snapshot = warehouse.table(T).snapshot();
        inner.detach();
        outer.close();
        assertThat(s3.requests).noneMatch(request -> request.matches("PUT .*/lease/.*"));

        try (inner) {
            overwrite(2);
            cleanAfter(Duration.ofMinutes(20));
            assertThat(rows(snapshot)).containsExactly("1");
        }
        assertThat(s3.keys(".*/lease/.*")).isEmpty();
    }

    @Test
    void theLeaseOfAKilledProcessLapses() {
        s3.always("DELETE .*/lease/.*", apply -> new Answer(204, ""));
        overwrite(1);
        s3.mend();
        cleanAfter(Duration.ofMinutes(29));
        assertThat(s3.keys(DATA)).hasSize(2);

        cleanAfter(Duration.ofMinutes(2));
        assertThat(s3.keys(DATA)).hasSize(1);
        assertThat(s3.keys(".*/lease/.*")).isEmpty();
    }

    @Test
    void aTableDroppedUnderAQueryGoesAfterIt() {
        LeaseScope query = LeaseScope.open();
        try (query) {
            TableSnapshot snapshot = warehouse.table(T).snapshot();
            query.detach();
            warehouse.purge(T);
            assertThat(rows(snapshot)).containsExactly("0");
        }
        cleanAfter(Duration.ZERO);

        assertThat(s3.keys("tables/.*")).isEmpty();
    }

    @Test
    void oldOrphansGoAndYoungOnesStay() throws IOException {
        Location directory = warehouse.table(T).directory();
        directory.files().writeFile(directory.resolve("manifest/old-orphan").path(), "x", false);
        s3.age(Duration.ofDays(2));
        directory.files().writeFile(directory.resolve("manifest/young-orphan").path(), "x", false);
        cleanAfter(Duration.ZERO);

        assertThat(s3.keys(".*orphan")).singleElement().asString().endsWith("young-orphan");
        assertThat(LeaseScope.call(() -> rows(warehouse))).containsExactly("0");
    }

    @Test
    void aQueryThatCannotLeaseIsRefused() {
        s3.always("PUT .*", apply -> Answer.error(403, "AccessDenied"));

        assertThatThrownBy(() -> rows(warehouse))
                .hasMessageContainingAll(
                        "Cannot write the lease", "403 AccessDenied. Check the keys");
    }

    @Test
    void aCancelledTaskStillEndsItsLease() {
        Lease lease = warehouse.table(T).leases().take(2).orElseThrow();
        Thread.currentThread().interrupt();
        lease.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(s3.keys(".*/lease/.*")).isEmpty();
    }

    @Test
    void statementsTakeTurns() throws Exception {
        Turns turns = new Turns(warehouse.table(T).directory());
        AtomicInteger inside = new AtomicInteger();
        Runnable statement =
                () -> {
                    Lease turn = turns.awaitStatement();
                    try (turn) {
                        assertThat(inside.incrementAndGet()).isOne();
                        overwrite(1);
                        inside.decrementAndGet();
                    }
                };

        TestWarehouse.race(Collections.nCopies(3, statement));
        assertThat(s3.keys(".*/lease/.*")).isEmpty();
    }

    private void overwrite(int value) {
        var unused =
                LeaseScope.call(() -> Fixtures.insert(warehouse, OVERWRITE, List.of(row(value))));
    }

    private void cleanAfter(Duration time) {
        s3.age(time);
        Warehouse.open(s3.address(), s3.options()).upkeep().round(() -> false);
    }
}
