package dev.mullion.cli.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.connector.broker.KafkaBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts the test's own files and servers in place of those that one page's examples name. */
final class StandIns {
    static final Path RESOURCES = Path.of("src/test/resources/manual");

    /** What follows OUTFILE or INFILE, or is the value of an option that takes a path. */
    private static final String PATH =
            "((?:FILE|(?:path|dir|directory|warehouse)['\"]\\s*=)\\s*)['\"](file://)?([^:'\"]*)['\"]";

    private static final Pattern ADDRESS =
            Pattern.compile("(?<=['\"])([\\w:]+://[^'\"]*|[\\w-]*[a-z.][\\w.-]*:\\d+)");

    private final Page page;
    private final Path folder;
    private final Map<String, String> s3;
    private final Map<String, String> topics = new HashMap<>();

    /**
     * @param s3 the catalog options of a server with one bucket, named {@code bucket}
     */
    StandIns(Page page, Path folder, Map<String, String> s3) throws IOException {
        this.page = page;
        this.folder = Files.createDirectories(folder);
        this.s3 = s3;
        try (Stream<Path> files = Files.list(RESOURCES.resolve("files"))) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(file.getFileName()));
            }
        }
    }

    /** Also gives a Kafka table an end. */
    String apply(String statement) {
        String sql = replace(statement.replace("${day}", "2031-03-01"), PATH, this::path);
        sql =
                option(
                        sql,
                        "kafka_broker_list|properties\\.bootstrap\\.servers",
                        any -> "'" + KafkaBroker.shared().address() + "'");
        sql = option(sql, "kafka_topic", this::topic);
        sql = option(sql, "topic", name -> topic(name) + ", 'scan.bounded.mode' = 'latest-offset'");
        if (!s3.isEmpty()) {
            sql = sql.replaceAll("s3://[^/]+", "s3://bucket");
            sql = replace(sql, "'s3\\.endpoint' = '[^']*'", any -> s3Options());
        }
        boolean reachesOwnS3 = !s3.isEmpty() && sql.contains(s3Options());
        assertThat(ADDRESS.matcher(sql).results().map(MatchResult::group))
                .as("addresses with no stand-in, in an example of %s", page)
                .allMatch(
                        address ->
                                address.startsWith("file://" + folder)
                                        || address.matches("(http://)?127\\.0\\.0\\.1:\\d+")
                                        || (address.startsWith("s3://") && reachesOwnS3));
        return sql;
    }

    private String path(MatchResult quoted) {
        String scheme = Objects.requireNonNullElse(quoted.group(2), "");
        String name = quoted.group(3).replaceFirst("^/(data/)?", "");
        return quoted.group(1) + "'" + scheme + folder + "/" + name + "'";
    }

    /** A new topic with the page's messages, one for each line of {@code <page>.messages}. */
    private String topic(String name) {
        return "'" + topics.computeIfAbsent(name, any -> newTopic()) + "'";
    }

    private String newTopic() {
        String topic = UUID.randomUUID().toString();
        try (Stream<String> lines = Files.lines(RESOURCES.resolve(page.name() + ".messages"))) {
            KafkaBroker.shared().createTopic(topic, 1);
            KafkaBroker.shared().send(topic, 0, lines.toArray(String[]::new));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return topic;
    }

    private String s3Options() {
        return s3.entrySet().stream()
                .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
                .collect(joining(", "));
    }

    private static String option(String sql, String keys, Function<String, String> value) {
        return replace(
                sql,
                "(['\"](?:" + keys + ")['\"]\\s*=\\s*)['\"]([^'\"]*)['\"]",
                option -> option.group(1) + value.apply(option.group(2)));
    }

    private static String replace(String sql, String regex, Function<MatchResult, String> by) {
        return Pattern.compile(regex)
                .matcher(sql)
                .replaceAll(match -> Matcher.quoteReplacement(by.apply(match)));
    }
}
