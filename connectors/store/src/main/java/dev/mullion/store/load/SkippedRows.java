package dev.mullion.store.load;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.io.Json;
import dev.mullion.store.io.Location;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps the rows that one writer skips, as JSON Lines. */
final class SkippedRows {
    private record Line(String place, String problem, List<@Nullable String> values) {}

    private final Location file;
    private @Nullable Writer out;
    private @Nullable String firstProblem;
    private long count;

    SkippedRows(Location directory) {
        file = directory.resolve(UUID.randomUUID() + ".jsonl");
    }

    long count() {
        return count;
    }

    @Nullable String firstProblem() {
        return firstProblem;
    }

    void add(String place, String problem, List<@Nullable String> values) throws IOException {
        if (out == null) {
            firstProblem = place + ": " + problem;
            out =
                    new BufferedWriter(
                            new OutputStreamWriter(
                                    file.files().newOutputStream(file.path(), false),
                                    StandardCharsets.UTF_8));
        }
        out.write(Json.write(new Line(place, problem, values)) + "\n");
        count++;
    }

    void finish() throws IOException {
        if (out != null) {
            out.close();
        }
    }

    void discard() throws IOException {
        if (out != null) {
            out.close();
            file.deleteQuietly();
        }
    }

    static List<@Nullable String> values(Block block, int row, List<SqlType> types) {
        List<@Nullable String> values = new ArrayList<>();
        for (int index = 0; index < types.size(); index++) {
            boolean isNull = block.column(index).isNull(row);
            values.add(isNull ? null : ValueText.of(block.column(index), row, types.get(index)));
        }
        return values;
    }
}
