package dev.mullion.cli.slt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.mullion.store.WarehouseCheck;
import dev.mullion.store.io.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays every file of {@code src/test/resources/slt}, each in a new warehouse. {@code -Dslt=a,b}
 * picks files: by the start of their names, or by path. {@code -Dslt.streams=true} plays them in
 * streaming mode.
 */
class SltTest {
    private static final Path FOLDER = Path.of("src/test/resources/slt");

    static Stream<Named<Path>> files() throws IOException {
        List<Path> files = new ArrayList<>();
        for (String pick : System.getProperty("slt", "").split(",", -1)) {
            if (pick.contains("/")) {
                files.add(Path.of(pick));
            } else {
                try (var matches =
                        Files.newDirectoryStream(FOLDER, pick.replace(".slt", "") + "*.slt")) {
                    matches.forEach(files::add);
                }
            }
        }
        return files.stream().sorted().map(file -> Named.of(file.getFileName().toString(), file));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("files")
    void plays(Path file, @TempDir Path warehouse) throws IOException {
        List<SltRecord> records = SltRecord.parse(Files.readString(file));
        assertThat(records).isNotEmpty();
        StringBuilder faults = new StringBuilder();
        try (SltPlayer player = new SltPlayer(warehouse, Boolean.getBoolean("slt.streams"))) {
            for (SltRecord record : records) {
                player.fault(record)
                        .ifPresent(
                                why ->
                                        faults.append(
                                                "\n[ERROR] "
                                                        + file.getFileName()
                                                        + ":"
                                                        + record.line()
                                                        + ": "
                                                        + why));
            }
        }
        if (!faults.isEmpty()) {
            fail(faults.toString());
        }
        assertSound(warehouse);
    }

    /** Whatever the statements did, each file and each index must pass {@code mullion check}. */
    static void assertSound(Path warehouse) {
        if (Files.exists(warehouse.resolve("catalog"))) {
            new WarehouseCheck(
                            Location.local(warehouse),
                            Clock.systemUTC(),
                            (part, found) -> assertThat(found.damage()).as(part).isEmpty())
                    .checkAll();
        }
    }
}
