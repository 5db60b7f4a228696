package dev.mullion.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The README or a page of {@code docs/}. */
record Page(Path file) {
    static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
    static final Page README = new Page(ROOT.resolve("README.md"));

    private static final Pattern FENCE = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```$");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");
    private static final Pattern SQL_START =
            Pattern.compile("(?m)^\\s*(SELECT|WITH|INSERT|CREATE|ALTER|DROP|SET|SHOW|EXPLAIN) ");

    /** The SQL within a shell command or Java code. */
    private static final Pattern QUOTED_SQL =
            Pattern.compile(
                    "(?:mullion sql [^\"\\n]*-e |\\.(?:execute\\w*|stream)\\()\"([^\"]*)\"");

    /** Text is a sketch or an output, and FormatOneTest runs DuckDB's queries. */
    private static final Set<String> NOT_EXAMPLES = Set.of("text", "duckdb");

    /**
     * @param shown what the page gives as the last statement's result, in a text fence directly
     *     below
     */
    record Example(String place, String sql, @Nullable String shown) {}

    static Stream<Page> all() throws IOException {
        try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
            List<Path> pages = files.filter(f -> f.toString().endsWith(".md")).sorted().toList();
            return Stream.concat(Stream.of(README), pages.stream().map(Page::new));
        }
    }

    String name() {
        return file.getFileName().toString().replace(".md", "");
    }

    List<Example> examples() {
        String text = text();
        assertThat(prose()).as("%s has a fence that is not understood", this).doesNotContain("```");
        List<MatchResult> fences = FENCE.matcher(text).results().toList();
        List<Example> examples = new ArrayList<>();
        for (int i = 0; i < fences.size(); i++) {
            MatchResult fence = fences.get(i);
            String place = this + ":" + (text.substring(0, fence.start()).lines().count() + 1);
            if (fence.group(1).equals("sql")) {
                MatchResult next = fences.get(Math.min(i + 1, fences.size() - 1));
                boolean shown =
                        next.group(1).equals("text")
                                && text.substring(fence.end(), next.start()).isBlank();
                examples.add(new Example(place, fence.group(2), shown ? next.group(2) : null));
            } else if (!NOT_EXAMPLES.contains(fence.group(1))) {
                var quoted = QUOTED_SQL.matcher(fence.group(2));
                quoted.results()
                        .forEach(sql -> examples.add(new Example(place, sql.group(1), null)));
                assertThat(quoted.replaceAll(""))
                        .as("%s: mark an example as sql, and a sketch as text", place)
                        .doesNotContainPattern(SQL_START);
            }
        }
        return examples;
    }

    /** The targets of its links within the repository, as they are written. */
    List<String> links() {
        return LINK.matcher(prose().replaceAll("`[^`\\n]*`", ""))
                .results()
                .map(link -> link.group(1))
                .filter(target -> !target.contains("://"))
                .toList();
    }

    Page follow(String link) {
        String path = link.replaceFirst("#.*", "");
        return path.isEmpty() ? this : new Page(file.resolveSibling(path).normalize());
    }

    /** As GitHub derives them from the headings. */
    List<String> anchors() {
        return HEADING.matcher(prose())
                .results()
                .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
                .map(title -> title.replace(' ', '-').replaceAll("(?U)[^\\w-]", ""))
                .toList();
    }

    @Override
    public String toString() {
        return ROOT.relativize(file).toString();
    }

    private String prose() {
        return FENCE.matcher(text()).replaceAll("");
    }

    private String text() {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
