package dev.mullion.connector.source;

import java.io.Serializable;
import org.apache.flink.api.connector.source.SourceSplit;

/** Work that goes to one worker of a source as soon as that is there. */
interface Assignment extends SourceSplit, Serializable {
    /** Counts modulo the number of workers. */
    int worker();

    @Override
    default String splitId() {
        return Integer.toString(worker());
    }
}
