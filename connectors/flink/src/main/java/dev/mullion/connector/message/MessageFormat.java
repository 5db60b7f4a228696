package dev.mullion.connector.message;

import dev.mullion.store.definition.ColumnDefinition;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;

/** How the messages of a queue spell their rows. */
public sealed interface MessageFormat extends Serializable {
    /**
     * @param fields their names, and the defaults of those that a message may leave out
     * @param earlier the names of the fields before the table was altered
     */
    MessageReader open(List<ColumnDefinition> fields, List<String> earlier, ZoneId zone);

    /**
     * One row on each line.
     *
     * @param enclose one ASCII character or none, and likewise {@code escape}
     */
    record Csv(String separator, String enclose, String escape) implements MessageFormat {
        @Override
        public MessageReader open(
                List<ColumnDefinition> fields, List<String> earlier, ZoneId zone) {
            return new CsvMessages(this, fields, earlier, zone);
        }
    }

    /**
     * One row for each JSON value.
     *
     * @param paths one for each field; none to find the fields by their names
     * @param root the path of the value that holds the rows
     * @param stripArray whether each element of an array is a row
     */
    record Json(List<String> paths, String root, boolean stripArray) implements MessageFormat {
        @Override
        public MessageReader open(
                List<ColumnDefinition> fields, List<String> earlier, ZoneId zone) {
            return new JsonMessages(this, fields, zone);
        }
    }
}
