package dev.mullion.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.cli.Session;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class LostTaskManagerTest {
    /** Flink takes a failure to clean up after a failure for fatal. */
    private static final class FailsTwice extends RichMapFunction<Long, Long> {
        @Override
        public Long map(Long value) {
            throw new IllegalStateException("first");
        }

        @Override
        public void close() {
            throw new IllegalStateException("second");
        }
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void jobsStillRunAfterOneHasStoppedIt(@TempDir Path warehouse) {
        SessionEnvironment jobs = new SessionEnvironment(Cluster.EMBEDDED);
        jobs.fromSequence(1, 1).map(new FailsTwice()).sinkTo(new DiscardingSink<>());
        assertThatThrownBy(() -> jobs.executeAsync().getJobExecutionResult().get())
                .hasMessageContaining("Job execution failed");

        try (Session session = Session.open(warehouse)) {
            assertThat(session.execute("SELECT sum(number) FROM numbers('number' = '5')").rows())
                    .containsExactly(List.of(10L));
        }
    }
}
