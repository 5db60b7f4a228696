package dev.mullion.store.scan;

import java.io.IOException;
import java.io.Serializable;

/** A part of a scan that one worker reads. Reading it again gives the same blocks. */
public interface Split extends Serializable {
    /** About how many rows it has, for sharing out the work. */
    long rows();

    BlockReader open() throws IOException;
}
