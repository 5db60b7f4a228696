package dev.mullion.store.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.paimon.shade.guava30.com.google.common.cache.Cache;
import org.apache.paimon.shade.guava30.com.google.common.cache.CacheBuilder;
import org.apache.paimon.shade.org.apache.parquet.format.FileMetaData;
import org.apache.paimon.shade.org.apache.parquet.format.Util;

/**
 * Parses footers. Every range of a file opens it anew, so recent footers are remembered by their
 * bytes, which are still read and checked each time. Nobody may change a parsed footer.
 */
final class Footers {
    /** A parsed footer takes about ten times its bytes, so this is a fiftieth of the heap. */
    private static final long KEPT_BYTES =
            Math.min(4 << 20, Runtime.getRuntime().maxMemory() / 500);

    private static final Cache<ByteBuffer, FileMetaData> RECENT =
            CacheBuilder.newBuilder()
                    .concurrencyLevel(1)
                    .maximumWeight(KEPT_BYTES)
                    .weigher((ByteBuffer bytes, FileMetaData parsed) -> bytes.capacity())
                    .build();

    private Footers() {}

    static FileMetaData parse(byte[] footer) throws IOException {
        ByteBuffer key = ByteBuffer.wrap(footer);
        FileMetaData parsed = RECENT.getIfPresent(key);
        if (parsed == null) {
            parsed = Util.readFileMetaData(new ByteArrayInputStream(footer));
            // A file of one row group is one range, and a stream writes such files without end.
            if (parsed.getRow_groupsSize() > 1) {
                RECENT.put(key, parsed);
            }
        }
        return parsed;
    }
}
