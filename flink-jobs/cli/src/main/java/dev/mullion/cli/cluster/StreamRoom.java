package dev.mullion.cli.cluster;

import dev.mullion.columnar.UserError;

/**
 * Admits streaming jobs. They may never end, so they take no {@link Lanes lane} and nothing waits
 * for them. They get a part of the network buffers, and one that would not fit is refused.
 */
final class StreamRoom {
    static final int MAX_STREAMS = 256;

    private final ClusterSize size;
    private int streams;
    private long buffers;

    StreamRoom(ClusterSize size) {
        this.size = size;
    }

    synchronized void enter(long wanted) {
        if (streams == MAX_STREAMS) {
            throw new UserError(
                    "This process runs %d streams, which is the most. End one, or use a Flink cluster."
                            .formatted(MAX_STREAMS));
        }
        long room = size.networkBuffers() * size.lanes() * 2 / 3 - buffers;
        if (wanted > room) {
            throw new UserError(
                    "The stream needs %d network buffers, and %d are left. Lower parallel_pipeline_task_num, or end another stream."
                            .formatted(wanted, room));
        }
        streams++;
        buffers += wanted;
    }

    synchronized void leave(long held) {
        streams--;
        buffers -= held;
    }

    /** What the streams leave of the network buffers of each lane. */
    synchronized long laneBuffers() {
        return size.networkBuffers() - buffers / size.lanes();
    }
}
