package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.Split;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the pieces of surveyed text files. */
record TextScan(List<Survey.Piece> pieces, Reading reading) implements Scan {
    /**
     * One column to read.
     *
     * @param name its name in the files
     * @param spelling null if the values are as SQL writes them
     * @param hasCurrency whether amounts have the sign of a currency, the same for all
     * @param question what the user must settle before it can be read
     */
    record Field(
            String name,
            ColumnDefinition target,
            @Nullable Spelling spelling,
            boolean hasCurrency,
            @Nullable String question)
            implements Serializable {
        void checkSettled() {
            if (question != null) {
                throw new UserError(question);
            }
        }
    }

    /**
     * @param now the time for the default of a column that a record lacks
     * @param withOrigins whether to pass bad records on with their {@link Origins}, or to fail
     */
    record Reading(
            List<Field> fields,
            FileOptions options,
            boolean quotedEmptyIsNull,
            Instant now,
            ZoneId zone,
            boolean withOrigins)
            implements Serializable {}

    @Override
    public long rows() {
        return pieces.stream().mapToLong(Survey.Piece::rows).sum();
    }

    @Override
    public List<Split> splits(int workers) {
        return pieces.stream().<Split>map(piece -> new PieceSplit(piece, reading)).toList();
    }

    private record PieceSplit(Survey.Piece piece, Reading reading) implements Split {
        @Override
        public long rows() {
            return piece.rows();
        }

        @Override
        public BlockReader open() throws IOException {
            reading.fields().forEach(Field::checkSettled);
            return new TextReader(piece, reading);
        }
    }
}
