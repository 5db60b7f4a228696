package dev.mullion.connector.file;

import dev.mullion.connector.file.Survey.SurveyedColumn;
import dev.mullion.store.definition.SqlType;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Warnings about a column of text files that is read otherwise than its author may have meant. */
final class Surprises {
    private static final Pattern DATE_NAME =
            Pattern.compile(
                    "(?i:(^|[\\W_])(date|datum|day|timestamp)($|[\\W_])|[ _](at|on)$)|[a-z](Date|At)$");

    private Surprises() {}

    /** Whether a column of numbers could be dates that a spreadsheet saved as counts of days. */
    static boolean mayCountDays(SurveyedColumn column) {
        Interpretation numbers = column.guess().numbers().better();
        return numbers.misfits() == 0
                && numbers.mayCountDays()
                && DATE_NAME.matcher(column.name()).find();
    }

    /** What is odd about the type that was inferred. */
    static Optional<String> ofType(SurveyedColumn column, SqlType type, FileOptions options) {
        if (options.allText()) {
            return Optional.empty();
        }
        Optional<String> surprise;
        if (type.holdsText()) {
            surprise = whyText(column.guess());
        } else if (options.dates() != Spelling.SERIAL && mayCountDays(column)) {
            surprise =
                    Optional.of(
                            "is read as numbers. If they are a spreadsheet's dates, set the option 'date_order' to 'serial'.");
        } else {
            surprise = Optional.empty();
        }
        return surprise.map(words -> "Column '%s' %s".formatted(column.name(), words));
    }

    /** What is odd about the values, in a column of this type. */
    static Optional<String> ofValues(SurveyedColumn column, SqlType type, FileOptions options) {
        if (!type.holdsText()) {
            return Optional.ofNullable(column.guess().numbers().better().currency())
                    .map(
                            sign ->
                                    "Column '%s' is read as numbers, without their sign %s."
                                            .formatted(column.name(), sign));
        }
        return Optional.ofNullable(column.guess().spaced())
                .filter(value -> options.trimSpaces() == null)
                .map(
                        value ->
                                ("Column '%s' keeps the spaces around values such as '%.40s'. To remove"
                                                + " them, set the option 'trim_spaces' to true.")
                                        .formatted(column.name(), value));
    }

    private static Optional<String> whyText(ColumnGuess guess) {
        Interpretation numbers = guess.numbers().better();
        if (guess.quotedNumber() != null) {
            return Optional.of(
                    "is text, because it has numbers in JSON strings, such as \"%.40s\". For numbers, CAST it or create the table first."
                            .formatted(guess.quotedNumber()));
        }
        return Stream.of(numbers, guess.dates().better())
                .filter(reading -> reading.misfit() != null && reading.nearlyHolds())
                .map(
                        reading ->
                                "is text, because '%.40s' is no %s. To change that, %s."
                                        .formatted(
                                                reading.misfit(),
                                                reading == numbers ? "number" : "date",
                                                Objects.requireNonNullElse(
                                                        reading.remedy(),
                                                        "correct the file, or name the value in the option 'null_value'")))
                .findFirst();
    }
}
