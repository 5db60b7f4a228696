package dev.mullion.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.cli.Minio;
import dev.mullion.cli.manual.Page.Example;
import dev.mullion.cli.script.StatementReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the SQL examples of the README and {@code docs/}, each page in a new warehouse, after the
 * page's script in {@code src/test/resources/manual} if it has one. Follows their links too.
 */
class ManualTest {
    private static final Page S3 = Page.README.follow("docs/s3.md");
    private static final Page STOCK_FLINK = Page.README.follow("docs/udf.md");

    @TempDir Path folder;

    private interface Engine {
        /** Returns the statement's result as a page would show it. */
        String run(String sql) throws Exception;
    }

    static Stream<Page> pagesWithExamples() throws IOException {
        return Page.all()
                .filter(page -> !page.equals(S3) && !page.equals(STOCK_FLINK))
                .filter(page -> !page.examples().isEmpty());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pagesWithExamples")
    void examplesRun(Page page) throws IOException {
        try (Reader reader = new Reader(folder.resolve("own"))) {
            play(page, reader::run, Map.of());
        }
    }

    @Test
    @Tag("programs")
    void examplesRunOnS3() throws Exception {
        try (Minio server = new Minio(folder.resolve("minio"));
                Reader reader = new Reader(folder.resolve("own"))) {
            play(S3, reader::run, server.options());
        }
    }

    @Test
    void examplesRunOnFlinksOwnPlanner() throws IOException {
        TableEnvironment flink = TableEnvironment.create(EnvironmentSettings.inBatchMode());
        flink.getConfig().set("parallelism.default", "1");
        play(
                STOCK_FLINK,
                sql -> {
                    StringBuilder rows = new StringBuilder();
                    flink.executeSql(sql).collect().forEachRemaining(rows::append);
                    return rows.toString();
                },
                Map.of());
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:mysql://db.invalid/x", "db.invalid:9092", "s3://sales/x"})
    void anAddressWithNoStandInIsNeverUsed(String address) throws IOException {
        StandIns standIns = new StandIns(Page.README, folder, Map.of());
        assertThatThrownBy(() -> standIns.apply("SET 'url' = '" + address + "'"))
                .hasMessageContaining("addresses with no stand-in");
    }

    @Test
    void linksResolve() throws IOException {
        SoftAssertions softly = new SoftAssertions();
        for (Page page : Page.all().toList()) {
            for (String link : page.links()) {
                Page target = page.follow(link);
                softly.assertThat(target.file()).as("%s links %s", page, link).exists();
                if (link.contains("#") && Files.exists(target.file())) {
                    softly.assertThat(target.anchors())
                            .as("%s links %s", page, link)
                            .containsOnlyOnce(link.replaceFirst(".*#", ""));
                }
            }
        }
        softly.assertAll();
    }

    @Test
    void theReadmeLinksEveryPage() throws IOException {
        List<Page> linked = Page.README.links().stream().map(Page.README::follow).toList();
        assertThat(Page.all().filter(page -> !linked.contains(page)))
                .as("the pages that the README does not link")
                .isSubsetOf(Page.README);
    }

    private void play(Page page, Engine engine, Map<String, String> s3) throws IOException {
        StandIns standIns = new StandIns(page, folder.resolve("data"), s3);
        List<Example> examples = new ArrayList<>(page.examples());
        assertThat(examples).isNotEmpty();
        Path setUp = StandIns.RESOURCES.resolve(page.name() + ".sql");
        if (Files.exists(setUp)) {
            examples.add(0, new Example(setUp.toString(), Files.readString(setUp), null));
        }
        for (Example example : examples) {
            String result = "";
            for (String statement : StatementReader.split(example.sql())) {
                try {
                    result = engine.run(standIns.apply(statement));
                } catch (Exception | AssertionError failure) {
                    throw new AssertionError(
                            example.place() + ": " + statement + "\n" + failure.getMessage(),
                            failure);
                }
            }
            if (example.shown() != null) {
                assertThat(withoutEstimates(result))
                        .as(example.place())
                        .isEqualTo(withoutEstimates(example.shown()));
            }
        }
    }

    private static String withoutEstimates(String result) {
        return result.replaceAll(" \\(rows=[^)]*\\)", "");
    }
}
