package dev.mullion.store.parquet;

import dev.mullion.store.definition.SqlType;
import java.io.Serializable;

/** A column's name in a Parquet file, and its type. */
public record ParquetField(String name, SqlType type) implements Serializable {}
