package dev.mullion.store.scan;

import java.io.Serializable;
import java.util.List;

/** A planned read, which can be cut up once the number of workers is known. */
public interface Scan extends Serializable {
    /** Enough pieces that the workers' shares differ by a few percent at most. */
    int SPLITS_PER_WORKER = 16;

    long rows();

    List<Split> splits(int workers);
}
