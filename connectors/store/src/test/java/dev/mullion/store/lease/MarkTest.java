package dev.mullion.store.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.store.io.DurableFileIO;
import dev.mullion.store.io.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MarkTest {
    @Test
    void itIsRenewedThroughAFailureUntilItIsGivenUp(@TempDir Path folder)
            throws InterruptedException {
        CountDownLatch writes = new CountDownLatch(4);
        DurableFileIO flaky =
                new DurableFileIO() {
                    @Override
                    public void overwriteHintFile(org.apache.paimon.fs.Path path, String content)
                            throws IOException {
                        writes.countDown();
                        if (writes.getCount() == 2) {
                            throw new IOException("The first renewal fails");
                        }
                        super.overwriteHintFile(path, content);
                    }
                };
        Mark mark =
                new Mark(
                        new Location(flaky, Location.local(folder).path()).resolve("mark"),
                        Duration.ofMillis(60));

        Lease lease = mark.place(() -> true, () -> {}).orElseThrow();
        try (lease) {
            assertThat(writes.await(1, TimeUnit.MINUTES)).isTrue();
            assertThat(folder.resolve("mark")).exists();
        }
        assertThat(folder).isEmptyDirectory();
        assertThat(mark.join()).isEmpty();
    }
}
