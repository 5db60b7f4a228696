package dev.mullion.store.s3;

import dev.mullion.store.io.ObjectStore.Failure;
import java.io.IOException;
import java.util.UUID;
import org.apache.paimon.fs.Path;

/** Tries out, on an object of its own, what commits and leases rest on. */
final class Probe {
    private static final int NOT_IMPLEMENTED = 501;

    private Probe() {}

    static void check(Requests requests, Path warehouse) throws IOException {
        Path directory = new Path(warehouse, ".probe-" + UUID.randomUUID());
        Path object = new Path(directory, "object");
        byte[] content = {1};
        ConditionalPut first = new ConditionalPut(requests, object);
        try {
            if (!first.send(content) || new ConditionalPut(requests, object).send(content)) {
                throw noConditionalPuts();
            }
            if (!first.isVisible() || !requests.isDirectory(directory)) {
                throw refusal(
                        "does not show an object and its metadata as soon as they are written");
            }
        } catch (Failure e) {
            throw e.status() == NOT_IMPLEMENTED ? noConditionalPuts() : e;
        } finally {
            requests.deleteQuietly(object);
        }
    }

    private static Failure noConditionalPuts() {
        return refusal("does not honour conditional puts (If-None-Match)");
    }

    private static Failure refusal(String fault) {
        return new Failure(
                "the store " + fault + ", so commits could be lost. Use a store that does");
    }
}
