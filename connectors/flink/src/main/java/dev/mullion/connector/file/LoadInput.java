package dev.mullion.connector.file;

import dev.mullion.store.definition.SqlType;
import dev.mullion.store.scan.Scan;
import java.util.List;

/** A scan for a load, and the types of the columns before its {@link Origins}. */
record LoadInput(Scan scan, List<SqlType> types) {}
