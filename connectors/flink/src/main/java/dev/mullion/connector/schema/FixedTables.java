package dev.mullion.connector.schema;

import dev.mullion.columnar.text.Collation;
import dev.mullion.connector.schema.SchemaTable.Row;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The tables that are the same in every warehouse. */
final class FixedTables {
    static final String CHARACTER_SET = "utf8mb4";
    static final String DEFAULT_COLLATION = "utf8mb4_0900_bin";
    static final String ENGINE = "OLAP";

    private static final String RESERVED =
            """
            ALL AND AS ASC BETWEEN BOTH BY CASE CREATE CROSS DEFAULT DESC DISTINCT DIV DUAL ELSE EXCEPT EXISTS FALSE
            FOR FROM GROUP HAVING IN INNER INSERT INTERSECT INTERVAL INTO IS JOIN LATERAL LEADING LEFT LIKE LIMIT MOD
            NATURAL NOT NULL ON OR ORDER OUTER OVER REGEXP RIGHT RLIKE SELECT TABLE THEN TRAILING TRUE UNION USING
            VALUES WHEN WHERE WITH XOR
            """;

    private static final String TYPE_COLUMNS =
            """
             DATA_TYPE CHARACTER_MAXIMUM_LENGTH# CHARACTER_OCTET_LENGTH# NUMERIC_PRECISION# NUMERIC_SCALE#
            DATETIME_PRECISION# CHARACTER_SET_NAME COLLATION_NAME DTD_IDENTIFIER
            """;

    private static final String SESSION_COLUMNS =
            " CHARACTER_SET_CLIENT COLLATION_CONNECTION DATABASE_COLLATION";

    static final List<SchemaTable> ALL =
            List.of(
                    SchemaTable.of(
                            "CHARACTER_SETS",
                            "CHARACTER_SET_NAME DEFAULT_COLLATE_NAME DESCRIPTION MAXLEN#",
                            schema -> Stream.of(CharacterSet.values()).map(CharacterSet::row)),
                    SchemaTable.of(
                            "COLLATIONS",
                            "COLLATION_NAME CHARACTER_SET_NAME ID# IS_DEFAULT IS_COMPILED SORTLEN# PAD_ATTRIBUTE",
                            schema -> collations()),
                    SchemaTable.of(
                            "COLLATION_CHARACTER_SET_APPLICABILITY",
                            "COLLATION_NAME CHARACTER_SET_NAME",
                            schema -> collations()),
                    SchemaTable.of(
                            "ENGINES",
                            "ENGINE SUPPORT COMMENT TRANSACTIONS XA SAVEPOINTS",
                            schema ->
                                    Stream.of(
                                            new Row()
                                                    .with("ENGINE", ENGINE)
                                                    .with("SUPPORT", "DEFAULT")
                                                    .with(
                                                            "COMMENT",
                                                            "Columnar tables in the warehouse")
                                                    .with("TRANSACTIONS XA SAVEPOINTS", "NO"))),
                    SchemaTable.of(
                            "KEYWORDS",
                            "WORD RESERVED#",
                            schema ->
                                    Arrays.stream(RESERVED.strip().split("\\s+"))
                                            .map(
                                                    word ->
                                                            new Row()
                                                                    .with("WORD", word)
                                                                    .with("RESERVED", 1))),
                    SchemaTable.empty(
                            "ROUTINES",
                            "SPECIFIC_NAME ROUTINE_CATALOG ROUTINE_SCHEMA ROUTINE_NAME ROUTINE_TYPE"
                                    + TYPE_COLUMNS
                                    + """
                                    ROUTINE_BODY ROUTINE_DEFINITION EXTERNAL_NAME EXTERNAL_LANGUAGE PARAMETER_STYLE IS_DETERMINISTIC
                                    SQL_DATA_ACCESS SQL_PATH SECURITY_TYPE CREATED@ LAST_ALTERED@ SQL_MODE ROUTINE_COMMENT DEFINER
                                    """
                                    + SESSION_COLUMNS),
                    SchemaTable.empty(
                            "PARAMETERS",
                            "SPECIFIC_CATALOG SPECIFIC_SCHEMA SPECIFIC_NAME ORDINAL_POSITION# PARAMETER_MODE PARAMETER_NAME"
                                    + TYPE_COLUMNS
                                    + "ROUTINE_TYPE"),
                    SchemaTable.empty(
                            "TRIGGERS",
                            """
                            TRIGGER_CATALOG TRIGGER_SCHEMA TRIGGER_NAME EVENT_MANIPULATION EVENT_OBJECT_CATALOG EVENT_OBJECT_SCHEMA
                            EVENT_OBJECT_TABLE ACTION_ORDER# ACTION_CONDITION ACTION_STATEMENT ACTION_ORIENTATION ACTION_TIMING
                            ACTION_REFERENCE_OLD_TABLE ACTION_REFERENCE_NEW_TABLE ACTION_REFERENCE_OLD_ROW ACTION_REFERENCE_NEW_ROW
                            CREATED@ SQL_MODE DEFINER
                            """
                                    + SESSION_COLUMNS),
                    SchemaTable.empty(
                            "EVENTS",
                            """
                            EVENT_CATALOG EVENT_SCHEMA EVENT_NAME DEFINER TIME_ZONE EVENT_BODY EVENT_DEFINITION EVENT_TYPE EXECUTE_AT@
                            INTERVAL_VALUE INTERVAL_FIELD SQL_MODE STARTS@ ENDS@ STATUS ON_COMPLETION CREATED@ LAST_ALTERED@
                            LAST_EXECUTED@ EVENT_COMMENT ORIGINATOR#
                            """
                                    + SESSION_COLUMNS));

    private FixedTables() {}

    private enum CharacterSet {
        ASCII(Collation.ASCII_GENERAL_CI, "US ASCII", 1),
        BINARY(Collation.BINARY, "Binary pseudo charset", 1),
        LATIN1(Collation.LATIN1_SWEDISH_CI, "cp1252 West European", 1),
        UTF8MB3(Collation.UTF8MB3_GENERAL_CI, "UTF-8 Unicode", 3),
        UTF8MB4(Collation.UTF8MB4_0900_BIN, "UTF-8 Unicode", 4);

        private final Collation usual;
        private final String description;
        private final int longest;

        CharacterSet(Collation usual, String description, int longest) {
            this.usual = usual;
            this.description = description;
            this.longest = longest;
        }

        Row row() {
            return new Row()
                    .with("CHARACTER_SET_NAME", usual.characterSet())
                    .with("DEFAULT_COLLATE_NAME", usual)
                    .with("DESCRIPTION", description)
                    .with("MAXLEN", longest);
        }
    }

    private static Stream<Row> collations() {
        return Stream.of(Collation.values()).map(FixedTables::row);
    }

    private static Row row(Collation collation) {
        boolean usual = Stream.of(CharacterSet.values()).anyMatch(set -> set.usual == collation);
        return new Row()
                .with("COLLATION_NAME", collation)
                .with("CHARACTER_SET_NAME", collation.characterSet())
                .with("ID", id(collation))
                .with("IS_DEFAULT", usual ? "Yes" : "")
                .with("IS_COMPILED", "Yes")
                .with("SORTLEN", 1)
                .with("PAD_ATTRIBUTE", collation.padsSpaces() ? "PAD SPACE" : "NO PAD");
    }

    /** MySQL's number. */
    private static int id(Collation collation) {
        return switch (collation) {
            case BINARY -> 63;
            case UTF8MB4_0900_BIN -> 309;
            case UTF8MB4_0900_AI_CI -> 255;
            case UTF8MB4_0900_AS_CI -> 305;
            case UTF8MB4_0900_AS_CS -> 278;
            case UTF8MB4_BIN -> 46;
            case UTF8MB4_GENERAL_CI -> 45;
            case UTF8MB4_UNICODE_CI -> 224;
            case UTF8MB3_BIN -> 83;
            case UTF8MB3_GENERAL_CI -> 33;
            case UTF8MB3_UNICODE_CI -> 192;
            case LATIN1_BIN -> 47;
            case LATIN1_SWEDISH_CI -> 8;
            case ASCII_BIN -> 65;
            case ASCII_GENERAL_CI -> 11;
        };
    }
}
