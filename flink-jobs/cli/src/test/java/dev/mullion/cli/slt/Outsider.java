package dev.mullion.cli.slt;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.source.DataSplit;

/** Reads the tables of the database {@code shop} by the manual's recipe, with none of our code. */
record Outsider(Path warehouse, String manual) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Runs the manual's query of a table in DuckDB. */
    List<String> query(String name) throws IOException, SQLException {
        StringJoiner files = new StringJoiner(", ");
        for (DataSplit split : baseSplits(open(name))) {
            for (DataFileMeta file : split.dataFiles()) {
                Path path = Path.of(split.bucketPath(), file.fileName()).normalize();
                files.add("('" + path + "', " + file.maxSequenceNumber() + ")");
            }
        }
        List<String> rows = new ArrayList<>();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false");
            statement.execute(
                    "CREATE TABLE files AS FROM (VALUES "
                            + files
                            + ") AS listed (filename, sequence)");
            statement.execute(example("SET VARIABLE"));
            statement.execute(example("CREATE VIEW"));
            ResultSet result = statement.executeQuery(example("-- shop." + name));
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }

    private String example(String start) {
        Matcher statement =
                Pattern.compile("(?ms)^" + Pattern.quote(start) + ".*?;$").matcher(manual);
        assertThat(statement.find()).as(start).isTrue();
        return statement.group();
    }

    private FileStoreTable open(String name) throws IOException {
        int newest =
                Arrays.stream(warehouse.resolve("catalog").toFile().list())
                        .filter(file -> file.endsWith(".json"))
                        .mapToInt(file -> Integer.parseInt(file.replace(".json", "")))
                        .max()
                        .orElseThrow();
        String id =
                JSON.readTree(Files.readString(warehouse.resolve("catalog/" + newest + ".json")))
                        .at("/databases/shop/entries/" + name + "/id")
                        .asText();
        return FileStoreTableFactory.create(
                LocalFileIO.create(),
                new org.apache.paimon.fs.Path(warehouse.resolve("tables/" + id).toString()));
    }

    private static List<DataSplit> baseSplits(FileStoreTable table) throws IOException {
        Snapshot snapshot = table.latestSnapshot().orElseThrow();
        JsonNode metadata = JSON.readTree(snapshot.properties().get("mullion.table"));
        Set<Integer> live =
                metadata.get("partitions").findValues("id").stream()
                        .map(JsonNode::asInt)
                        .collect(Collectors.toSet());
        return table
                .copy(Map.of("scan.snapshot-id", Long.toString(snapshot.id())))
                .newSnapshotReader()
                .withSnapshot(snapshot)
                .read()
                .dataSplits()
                .stream()
                .filter(
                        split ->
                                split.partition().getInt(0) == 0
                                        && live.contains(split.partition().getInt(1)))
                .toList();
    }
}
