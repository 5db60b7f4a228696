package dev.mullion.runtime.join;

import dev.mullion.columnar.sort.SortKey;
import java.io.Serializable;
import java.util.List;

/** Where the rows of a join's input go. */
public sealed interface Route extends Serializable {
    /** To the worker with the sender's number, unless there are more or fewer senders. */
    record Stay() implements Route {}

    /** To every worker. */
    record Broadcast() implements Route {}

    /** To the worker of their bucket. */
    record ToBuckets(Bucketing bucketing, List<SortKey> key) implements Route {}
}
