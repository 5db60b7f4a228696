package dev.mullion.sql.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.sql.aggregate.Aggregates;
import dev.mullion.sql.subquery.Generator;
import dev.mullion.sql.window.WindowCalls;
import dev.mullion.udf.kernel.Overload;
import dev.mullion.udf.kernel.ValueType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Generates the function reference from the tables that the planner looks names up in. */
class FunctionReferenceTest {
    private static final Path DOCS = Path.of("../../docs");
    private static final Path REFERENCE = DOCS.resolve("function-reference.md");
    private static final String WRITE =
            "mvn test -pl sql/planner -am -Dtest=FunctionReferenceTest -Dsurefire.failIfNoSpecifiedTests=false -Dreference.write";
    private static final String INTRODUCTION =
            """
            # Function reference

            Every function of the dialect by name, with a link to the section that describes it. Arguments are converted to the listed types as by CAST. Where only a count is listed, the types follow the arguments. Every aggregate also works with OVER.

            This page is generated: `%s`.

            | Name | Kind | Arguments | See |
            |---|---|---|---|
            """
                    .formatted(WRITE);

    private record Function(String name, String kind, String arguments, String page) {}

    @Test
    void theReferenceIsCurrent() throws IOException {
        StringBuilder page = new StringBuilder(INTRODUCTION);
        List<String> undescribed = new ArrayList<>();
        for (Function function : functions()) {
            Optional<String> link = link(function);
            if (link.isEmpty()) {
                undescribed.add(function.name);
            }
            page.append(
                    "| `%s` | %s | %s | %s |\n"
                            .formatted(
                                    function.name,
                                    function.kind,
                                    function.arguments,
                                    link.orElse("")));
        }
        assertThat(String.join(" ", undescribed)).as("functions that no page describes").isEmpty();
        if (Boolean.getBoolean("reference.write")) {
            Files.writeString(REFERENCE, page);
        }
        assertThat(REFERENCE)
                .as("generate it with " + WRITE)
                .content(UTF_8)
                .isEqualTo(page.toString());
    }

    private static List<Function> functions() {
        List<Function> all = new ArrayList<>();
        for (String name : FunctionTable.ALL.names()) {
            FunctionTable.Entry entry = FunctionTable.ALL.find(name).orElseThrow();
            all.add(
                    new Function(
                            name,
                            "scalar",
                            signatures(entry)
                                    .orElse(count(entry.leastArguments(), entry.mostArguments())),
                            "functions"));
        }
        Aggregates.ALL.forEach(
                (name, entry) ->
                        all.add(
                                new Function(
                                        name,
                                        "aggregate",
                                        count(entry.leastArguments(), entry.mostArguments()),
                                        "aggregates")));
        WindowCalls.namesThatNeedOver()
                .forEach(name -> all.add(new Function(name, "window", "", "windows")));
        Generator.names().forEach(name -> all.add(new Function(name, "table", "", "functions")));
        return all.stream()
                .filter(function -> function.name.matches("\\w+"))
                .sorted(Comparator.comparing(Function::name).thenComparing(Function::kind))
                .toList();
    }

    /**
     * A kernel's types hold unless the planner has put an entry of its own in the kernel's place.
     */
    private static Optional<String> signatures(FunctionTable.Entry entry) {
        return entry.expansion() instanceof ScalarCalls.KernelCall call
                ? Optional.of(
                        call.kernel().overloads().stream()
                                .map(FunctionReferenceTest::signature)
                                .distinct()
                                .collect(Collectors.joining("; ")))
                : Optional.empty();
    }

    private static String signature(Overload overload) {
        return overload.parameters().stream()
                .map(FunctionReferenceTest::typeName)
                .collect(
                        Collectors.joining(
                                ", ",
                                "(",
                                (overload.method().isVarArgs() ? ", ..." : "")
                                        + ") → "
                                        + typeName(overload.result())));
    }

    private static String typeName(ValueType type) {
        return switch (type) {
            case JSON, DATETIME, BITMAP, HLL, ANY, DECIMAL, INT -> type.name();
            case BITMAP_DATA -> "BITMAP";
            case ELEMENT -> "ANY";
            default ->
                    type.isText()
                            ? "STRING"
                            : type.sqlType().getTypeRoot().name().replace("_WITHOUT_TIME_ZONE", "");
        };
    }

    private static String count(int least, int most) {
        return most == FunctionTable.ANY
                ? least + " or more"
                : least == most ? String.valueOf(least) : least + " to " + most;
    }

    /**
     * The first section that has the name in code, on the page of its kind or a related one. An
     * introduction only gives examples.
     */
    private static Optional<String> link(Function function) throws IOException {
        String family =
                function.name
                        .replaceFirst("^[a-z]+s_(add|sub|diff)$", "days_$1")
                        .replace("jsonb_", "json_");
        Pattern mention = Pattern.compile("(?i)`(%s|%s)[`(]".formatted(function.name, family));
        for (String page : List.of(function.page, "bitmaps", "windows", "queries")) {
            String section = "";
            for (String line : Files.readAllLines(DOCS.resolve(page + ".md"))) {
                if (line.matches("##+ .*")) {
                    section = line.replaceFirst("#+ ", "");
                } else if (!section.isEmpty() && mention.matcher(line).find()) {
                    return Optional.of(
                            "[%s](%s.md#%s)"
                                    .formatted(
                                            section,
                                            page,
                                            section.toLowerCase(Locale.ROOT)
                                                    .replace(' ', '-')
                                                    .replaceAll("[^\\w-]", "")));
                }
            }
        }
        return Optional.empty();
    }
}
