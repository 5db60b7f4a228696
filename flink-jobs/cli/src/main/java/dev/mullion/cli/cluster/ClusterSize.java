package dev.mullion.cli.cluster;

import dev.mullion.columnar.Heap;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;

/**
 * The off-heap memory of the embedded cluster. All of it follows from the heap's size, so that the
 * launcher can hold the whole process under a cap by choosing that one figure.
 *
 * @param lanes the jobs that run at once
 * @param managedBytes the share of each lane, as is {@code networkBytes}
 */
record ClusterSize(int cores, int lanes, long managedBytes, long networkBytes) {
    private static final long BUFFER_BYTES =
            TaskManagerOptions.MEMORY_SEGMENT_SIZE.defaultValue().getBytes();
    private static final long USUAL_NETWORK_BYTES = MemorySize.parse("64m").getBytes();
    private static final int USUAL_EXCHANGES = 8;

    static ClusterSize ofThisProcess() {
        int cores = Runtime.getRuntime().availableProcessors();
        long heap = Heap.bytesPerJob();
        long wanted = USUAL_EXCHANGES * BUFFER_BYTES * cores * (cores + 1);
        return new ClusterSize(
                cores,
                Heap.jobs(),
                heap,
                Math.min(heap / 10, Math.max(wanted, USUAL_NETWORK_BYTES)));
    }

    /** The managed memory of one streaming job, which RocksDB and time windows use. */
    long streamBytes() {
        return managedBytes / 4;
    }

    long networkBuffers() {
        return networkBytes / BUFFER_BYTES;
    }
}
