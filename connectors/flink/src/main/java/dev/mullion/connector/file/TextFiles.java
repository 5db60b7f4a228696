package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.file.ColumnGuess.Rivals;
import dev.mullion.connector.file.Survey.SurveyedColumn;
import dev.mullion.connector.file.TextScan.Field;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** CSV or JSON files. Where their values could mean two things, the user is asked which. */
final class TextFiles implements FileSet {
    private static final int THOUSANDS_DIGITS = 3;

    private final Survey survey;
    private final FileOptions options;
    private final int separator;

    /** A program that quotes the header and every field has no other way to write NULL than "". */
    private final boolean quotedEmptyIsNull;

    /** Whether some column can only be read with a decimal comma, which casts doubt on 1.234. */
    private final boolean hasDecimalCommas;

    private final boolean hasDecimalPoints;

    private final List<ColumnDefinition> columns;

    private TextFiles(Survey survey, FileOptions options, boolean named, int separator) {
        quotedEmptyIsNull = named && survey.allQuoted() && options.nullValue() == null;
        this.survey = survey;
        this.options = options;
        this.separator = separator;
        List<Rivals> numbers =
                survey.columns().stream().map(column -> column.guess().numbers()).toList();
        hasDecimalCommas = numbers.stream().anyMatch(readings -> readings.needs(Spelling.COMMA));
        hasDecimalPoints = numbers.stream().anyMatch(readings -> readings.needs(Spelling.POINT));
        columns = survey.columns().stream().map(this::infer).toList();
    }

    static TextFiles open(
            List<Path> files, FileFormat format, FileOptions options, long pieceBytes) {
        List<TextLayout> layouts = new ArrayList<>();
        for (Path path : files) {
            try {
                TextFile file = TextFile.of(path, options.encoding());
                layouts.add(
                        format == FileFormat.JSON
                                ? TextLayout.json(file, options)
                                : CsvSniffer.layout(
                                        file, options, format == FileFormat.CSV_WITH_NAMES));
            } catch (IOException e) {
                throw FileErrors.unreadable(path, e);
            }
        }
        if (format == FileFormat.CSV
                && layouts.stream()
                                .map(TextLayout::names)
                                .filter(names -> !names.isEmpty())
                                .distinct()
                                .count()
                        > 1) {
            throw new UserError(
                    "The files have no headers and differ in their number of fields. Read each kind by itself.");
        }
        CsvSyntax csv = layouts.get(0).csv();
        return new TextFiles(
                Survey.of(layouts, options, pieceBytes),
                options,
                format == FileFormat.CSV_WITH_NAMES,
                csv == null ? FileOptions.NO_BYTE : csv.separator());
    }

    @Override
    public List<ColumnDefinition> columns() {
        return columns;
    }

    @Override
    public List<String> warnings(
            List<Integer> positions, List<ColumnDefinition> targets, boolean inferred) {
        List<String> warnings = new ArrayList<>();
        survey.pieces().stream()
                .map(Survey.Piece::layout)
                .filter(TextLayout::titled)
                .distinct()
                .forEach(
                        layout ->
                                warnings.add(
                                        ("%s: the rows start at line %d, below a title and a header. If that is"
                                                        + " wrong, set the option 'skip_lines'.")
                                                .formatted(
                                                        layout.file().path(), layout.firstLine())));
        if (survey.emptyRows() > 0) {
            warnings.add(
                    ("Empty rows passed over: %d. To load them as rows of NULLs, set the option"
                                    + " 'keep_empty_rows' to true.")
                            .formatted(survey.emptyRows()));
        }
        for (int index = 0; index < positions.size(); index++) {
            SurveyedColumn column = survey.columns().get(positions.get(index));
            SqlType type = targets.get(index).type();
            if (inferred) {
                Surprises.ofType(column, type, options).ifPresent(warnings::add);
            }
            Surprises.ofValues(column, type, options).ifPresent(warnings::add);
        }
        return warnings;
    }

    @Override
    public Scan scan(ScanRequest request) {
        List<Field> fields =
                request.columns().stream().map(at -> field(at, columns.get(at))).toList();
        return new TextScan(
                survey.pieces(),
                new TextScan.Reading(
                        fields, options, quotedEmptyIsNull, Instant.EPOCH, ZoneOffset.UTC, false));
    }

    @Override
    public LoadInput forLoad(List<Integer> positions, List<ColumnDefinition> targets, ZoneId zone) {
        List<Field> fields =
                IntStream.range(0, positions.size())
                        .mapToObj(index -> field(positions.get(index), targets.get(index)))
                        .toList();
        fields.forEach(Field::checkSettled);
        return new LoadInput(
                new TextScan(
                        survey.pieces(),
                        new TextScan.Reading(
                                fields, options, quotedEmptyIsNull, Instant.now(), zone, true)),
                targets.stream().map(ColumnDefinition::type).toList());
    }

    private ColumnDefinition infer(SurveyedColumn column) {
        ColumnGuess guess = column.guess();
        SqlType type =
                guess.type(
                        spelling(guess.numbers(), options.numbers()),
                        spelling(guess.dates(), dateOrder(column)));
        if (options.dates() == Spelling.SERIAL && Surprises.mayCountDays(column)) {
            type = type.holdsIntegers() ? SqlType.DATE : SqlType.datetime(0);
        }
        return ColumnDefinition.of(column.name(), options.allText() ? SqlType.STRING : type);
    }

    private Field field(int position, ColumnDefinition target) {
        SurveyedColumn column = survey.columns().get(position);
        return switch (target.type().kind()) {
            case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL -> {
                Rivals readings = column.guess().numbers();
                yield spelled(
                        column,
                        target,
                        readings,
                        options.numbers(),
                        numberDoubt(readings, target.type()));
            }
            case DATE, DATETIME -> {
                Rivals readings = column.guess().dates();
                yield spelled(column, target, readings, dateOrder(column), dateDoubt(readings));
            }
            default -> new Field(column.name(), target, null, false, null);
        };
    }

    /** Only numbers can count days. */
    private @Nullable Spelling dateOrder(SurveyedColumn column) {
        boolean spelledOut = column.guess().dates().better().misfits() == 0;
        return options.dates() == Spelling.SERIAL && spelledOut ? null : options.dates();
    }

    private Field spelled(
            SurveyedColumn column,
            ColumnDefinition target,
            Rivals readings,
            @Nullable Spelling chosen,
            @Nullable String doubt) {
        Spelling spelling = spelling(readings, chosen);
        boolean needed = chosen != null || readings.of(spelling).respelled() > 0;
        String question =
                chosen != null || doubt == null || survey.pieces().isEmpty()
                        ? null
                        : "%s: in column '%s', %s"
                                .formatted(
                                        survey.pieces().get(0).layout().file().path(),
                                        column.name(),
                                        doubt);
        return new Field(
                column.name(),
                target,
                needed ? spelling : null,
                readings.of(spelling).currency() != null,
                question);
    }

    private @Nullable String numberDoubt(Rivals readings, SqlType type) {
        String remedy = " Set the option 'decimal_separator' to '.' or ','.";
        if (separator == ',') {
            return readings.better() == readings.second
                    ? "the values could be numbers with a decimal comma, or lists." + remedy
                    : null;
        }
        boolean bothFit =
                readings.disputed != null && readings.first.misfits() == readings.second.misfits();
        return bothFit
                        && (hasDecimalCommas
                                || (!hasDecimalPoints && mayBeThousands(readings, type)))
                ? "'%s' could have decimals or thousands.%s".formatted(readings.disputed, remedy)
                : null;
    }

    /**
     * 1,200 always may. 1.200 may where decimal commas are at home, or decimals would not look so.
     */
    private boolean mayBeThousands(Rivals readings, SqlType type) {
        if (readings.first.respelled() > 0) {
            return true;
        }
        if (separator == FileOptions.NO_BYTE || type.scale() >= THOUSANDS_DIGITS) {
            return false;
        }
        boolean paddedBesideWhole =
                String.valueOf(readings.disputed).endsWith("0")
                        && readings.second.hasStandardValues();
        return separator == ';' || type.holdsIntegers() || paddedBesideWhole;
    }

    private static @Nullable String dateDoubt(Rivals readings) {
        // Values that fit only one order each are a mixture, in which no majority can be trusted.
        boolean settled =
                readings.disputed == null
                        || (readings.better().misfits() == 0
                                && readings.first.misfits() != readings.second.misfits());
        return settled
                ? null
                : "'%s' could start with the day or the month. Set the option 'date_order' to 'dmy' or 'mdy'."
                        .formatted(readings.disputed);
    }

    private static Spelling spelling(Rivals readings, @Nullable Spelling chosen) {
        return chosen == null ? readings.better().spelling() : chosen;
    }
}
