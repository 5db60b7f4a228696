package dev.mullion.connector.sink;

/** Where a streaming load may start, given what its table already has of it. */
enum Start {
    ANEW_OR_AT_NEWEST_STATE,
    /** An earlier attempt at the same statement has loaded rows. */
    AT_NEWEST_STATE,
    /** The user accepts that rows are loaded again. */
    ANYWHERE
}
