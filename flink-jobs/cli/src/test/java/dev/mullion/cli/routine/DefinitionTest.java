package dev.mullion.cli.routine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What CREATE ROUTINE LOAD refuses, and what it warns of. */
class DefinitionTest {
    private static LocalLoads loads;

    @BeforeAll
    static void start(@TempDir Path folder) {
        loads = new LocalLoads(folder);
        loads.prepare("t", "(k INT NOT NULL, s STRING)");
        loads.prepare(
                "u",
                "(k INT, v INT) UNIQUE KEY (k) PROPERTIES ('function_column.sequence_type' = 'int')");
        loads.prepare("b", "(k INT, users BITMAP BITMAP_UNION) AGGREGATE KEY (k)");
    }

    @AfterAll
    static void stop() {
        loads.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            emptyValue = "",
            textBlock =
                    """
                    t | COLUMNS (k, k)                          | ~~ | ~~ | Column 'k' is listed twice
                    t | COLUMNS (s)                             | ~~ | ~~ | Column 'k' is NOT NULL and has no default
                    t | COLUMNS (x, y)                          | ~~ | ~~ | names none of the table's columns: k, s
                    t | COLUMNS (k, s = lower(ss))              | ~~ | ~~ | At line 1, column 50: Unknown column 'ss'
                    t | COLUMNS (k, s = max(k))                 | ~~ | ~~ | sees one row
                    t | COLUMNS (k, s = rank() OVER ())         | ~~ | ~~ | sees one row
                    t | WHERE k IN (SELECT k FROM u)            | ~~ | ~~ | sees one row
                    t | WHERE k > @least                        | ~~ | ~~ | sees one row
                    t | WHERE k > 1, WHERE k > 2                | ~~ | ~~ | given twice
                    t | COLUMNS TERMINATED BY ''                | ~~ | ~~ | Give a separator
                    t | PARTITION (p9)                          | ~~ | ~~ | Unknown partition 'p9'
                    t | WITH DELETE                             | ~~ | ~~ | WITH DELETE needs a UNIQUE KEY table
                    t | ORDER BY k                              | ~~ | ~~ | ORDER BY needs a UNIQUE KEY table
                    u | WITH MERGE ORDER BY v                   | ~~ | ~~ | WITH MERGE and DELETE ON go together
                    u | ~~                                      | ~~ | ~~ | specify the sequence column
                    b | ~~                                      | ~~ | ~~ | users = to_bitmap(x)
                    t | ~~ | 'max_error_numbers'='1'                 | ~~ | Did you mean 'max_error_number'?
                    t | ~~ | 'max_filter_ratio'='2'                  | ~~ | '2' is no valid max_filter_ratio
                    t | ~~ | 'desired_concurrent_number'='0'         | ~~ | a whole number from 1 on
                    t | ~~ | 'format'='avro'                         | ~~ | Give csv or json
                    t | ~~ | 'timezone'='Mars'                       | ~~ | 'Mars' is no valid timezone
                    t | ~~ | 'partial_columns'='true'                | ~~ | partial_columns is not supported
                    t | ~~ | 'jsonpaths'='["$.k"]'                   | ~~ | need "format" = "json"
                    t | ~~ | 'format'='json', 'jsonpaths'='["$.k"]'  | ~~ | 1 paths for the 2 fields
                    t | ~~ | 'format'='json', 'jsonpaths'='$.k'      | ~~ | Give a JSON array
                    t | ~~ | 'format'='json', 'json_root'='rows'     | ~~ | 'rows' is not a JSON path
                    t | ~~ | ~~ | 'kafka_offset'='0'                      | Unknown property 'kafka_offset'
                    t | ~~ | ~~ | 'kafka_offsets'='0'                     | Give one offset for each partition
                    t | ~~ | ~~ | 'kafka_partitions'='0,5'                | has no partition 5
                    t | ~~ | ~~ | 'property.kafka_default_offsets'='soon' | 'soon' is no offset
                    t | ~~ | ~~ | 'property.isolation.level'='none'       | Invalid value none
                    t | ~~ | ~~ | 'property.ssl.key.password'='******'    | only stands for a secret
                    """)
    void refuses(String table, String clauses, String properties, String source, String message) {
        assertThatThrownBy(() -> loads.create(table, clauses, properties, source))
                .hasMessageContaining(message);
    }

    @Test
    void warnsOfWhatHasNoEffect() {
        loads.prepare("warned", "(k INT, name STRING)");
        String source = "'property.auto.offset.reset'='latest', 'property.queued.min.messages'='5'";
        assertThat(loads.create("warned", "COLUMNS (k, nmae)", "", source).warnings())
                .containsExactly(
                        "property.auto.offset.reset has no effect: the job sets it by itself.",
                        "Kafka's Java client does not know property.queued.min.messages.",
                        "Not loaded, since they are no columns and no expression reads them: nmae.");
        assertThatThrownBy(() -> loads.create("warned", "", ""))
                .hasMessageContaining("The name 'warned' is already used");
    }
}
