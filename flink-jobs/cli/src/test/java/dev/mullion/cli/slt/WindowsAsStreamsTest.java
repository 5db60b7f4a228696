package dev.mullion.cli.slt;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays the batch files on windows as streams, whose changes must fold to the same rows. {@code
 * -Dstreams.also=a,b} gives the paths of other files.
 */
class WindowsAsStreamsTest {
    private static final String OWN_FILES =
            "src/test/resources/slt/window-functions.slt,src/test/resources/slt/window-queries.slt,src/test/resources/slt/window-types.slt";
    private static final Pattern TOKEN =
            Pattern.compile("(?i)'[^']*'|[()]|\\bORDER\\s+BY\\b|\\b(LIMIT|OFFSET|FETCH)\\b");

    static Stream<Path> files() {
        return Pattern.compile(",")
                .splitAsStream(OWN_FILES + "," + System.getProperty("streams.also", ""))
                .map(Path::of);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("files")
    void foldToTheBatchAnswers(Path file, @TempDir Path warehouse) throws IOException {
        List<SltRecord> records = SltRecord.parse(Files.readString(file));
        assertThat(records).isNotEmpty();
        List<String> faults = new ArrayList<>();
        try (SltPlayer player = new SltPlayer(warehouse, true)) {
            for (SltRecord record : records) {
                if (!record.sql().startsWith("EXPLAIN")) {
                    SltRecord unordered =
                            new SltRecord(
                                    record.line(),
                                    record.head(),
                                    unordered(record.sql()),
                                    record.expected());
                    player.fault(record.head().equals("statement ok") ? record : unordered)
                            .filter(why -> !isAboutTheOrder(record, player))
                            .ifPresent(
                                    why ->
                                            faults.add(
                                                    file.getFileName()
                                                            + ":"
                                                            + record.line()
                                                            + ": "
                                                            + why));
                }
            }
        }
        assertThat(String.join("\n", faults)).isEmpty();
    }

    private static boolean isAboutTheOrder(SltRecord record, SltPlayer player) {
        return record.head().startsWith("statement error") && player.fault(record).isEmpty();
    }

    /** A stream has no final order, unless a limit picks rows by it. */
    private static String unordered(String sql) {
        int depth = 0;
        int end = sql.length();
        for (Matcher tokens = TOKEN.matcher(sql); tokens.find(); ) {
            String token = tokens.group();
            if (token.equals("(") || token.equals(")")) {
                depth += token.equals("(") ? 1 : -1;
            } else if (depth == 0 && !token.startsWith("'")) {
                end = tokens.group(1) == null ? tokens.start() : sql.length();
            }
        }
        return sql.substring(0, end);
    }
}
