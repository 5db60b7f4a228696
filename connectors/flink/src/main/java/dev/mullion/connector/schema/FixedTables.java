package dev.mullion.connector.schema;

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
                            schema ->
                                    Stream.of(
                                            new Row()
                                                    .with("CHARACTER_SET_NAME", CHARACTER_SET)
                                                    .with("DEFAULT_COLLATE_NAME", DEFAULT_COLLATION)
                                                    .with("DESCRIPTION", "UTF-8 Unicode")
                                                    .with("MAXLEN", 4))),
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

    private static Stream<Row> collations() {
        return Stream.of(collation(DEFAULT_COLLATION, 309, false));
    }

    private static Row collation(String name, int id, boolean pads) {
        return new Row()
                .with("COLLATION_NAME", name)
                .with("CHARACTER_SET_NAME", CHARACTER_SET)
                .with("ID", id)
                .with("IS_DEFAULT", name.equals(DEFAULT_COLLATION) ? "Yes" : "")
                .with("IS_COMPILED", "Yes")
                .with("SORTLEN", 1)
                .with("PAD_ATTRIBUTE", pads ? "PAD SPACE" : "NO PAD");
    }
}
