package dev.mullion.sql.index;

/** Why an index cannot serve a query, in the words that EXPLAIN shows. */
final class Mismatch extends RuntimeException {
    Mismatch(String reason) {
        super(reason, null, false, false);
    }
}
