package dev.mullion.cli.cluster;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** The batches of a result that await their reader: a few on the heap, and others in a file. */
final class ResultBacklog {
    private static final int MAX_HEAP_BATCHES = 8;
    private static final long MAX_FILE_BYTES_OF_ALL = 4L << 30;
    private static final AtomicLong FILE_BYTES_OF_ALL = new AtomicLong();

    private final Deque<Supplier<List<@Nullable Object[]>>> batches = new ArrayDeque<>();
    private int onHeap;
    private @Nullable RandomAccessFile file;
    private long fileBytes;

    boolean isEmpty() {
        return batches.isEmpty();
    }

    /** Returns false if the heap has its fill. */
    boolean offer(List<@Nullable Object[]> batch) {
        if (onHeap == MAX_HEAP_BATCHES) {
            return false;
        }
        onHeap++;
        return batches.add(
                () -> {
                    onHeap--;
                    return batch;
                });
    }

    /** Returns false if the batch cannot be saved, and so must wait. */
    boolean offerToFile(List<@Nullable Object[]> batch) {
        if (FILE_BYTES_OF_ALL.get() >= MAX_FILE_BYTES_OF_ALL) {
            return false;
        }
        try {
            byte[] bytes = InstantiationUtil.serializeObject(batch);
            RandomAccessFile target = file();
            long offset = fileBytes;
            int length = bytes.length;
            target.seek(offset);
            target.write(bytes);
            fileBytes += length;
            FILE_BYTES_OF_ALL.addAndGet(length);
            return batches.add(() -> read(target, offset, length));
        } catch (IOException diskFullOrNotSerializable) {
            return false;
        }
    }

    List<@Nullable Object[]> remove() {
        return batches.remove().get();
    }

    void clear() {
        batches.clear();
        IOUtils.closeQuietly(file);
        FILE_BYTES_OF_ALL.addAndGet(-fileBytes);
        fileBytes = 0;
    }

    /** It has no name, so it goes when it is closed or the process dies. */
    private RandomAccessFile file() throws IOException {
        if (file == null) {
            File named = Files.createTempFile("mullion-result-", "").toFile();
            file = new RandomAccessFile(named, "rw");
            Files.delete(named.toPath());
        }
        return file;
    }

    private static List<@Nullable Object[]> read(RandomAccessFile file, long offset, int length) {
        try {
            byte[] bytes = new byte[length];
            file.seek(offset);
            file.readFully(bytes);
            return InstantiationUtil.deserializeObject(bytes, ResultBacklog.class.getClassLoader());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
