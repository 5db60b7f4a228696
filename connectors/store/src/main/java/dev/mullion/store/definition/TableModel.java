package dev.mullion.store.definition;

/** What becomes of rows with equal keys. The names are part of the stored format. */
public enum TableModel {
    /** All are kept: the key is only a sort order. */
    DUPLICATE
}
