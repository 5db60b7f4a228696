package dev.mullion.connector.file;

import java.io.Serializable;

/**
 * The bytes that give a CSV file its shape, each {@link FileOptions#NO_BYTE} if there is none.
 *
 * @param padded whether a space follows each separator and is no part of the field
 */
record CsvSyntax(int separator, int quote, int escape, boolean padded) implements Serializable {
    /** Makes each line one field. */
    static final CsvSyntax LINES =
            new CsvSyntax(FileOptions.NO_BYTE, FileOptions.NO_BYTE, FileOptions.NO_BYTE, false);
}
