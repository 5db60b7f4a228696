package dev.mullion.sql.statement.file;

import dev.mullion.connector.file.DelimitedText;
import dev.mullion.sql.grammar.MullionParser.LoadDataContext;
import dev.mullion.sql.grammar.MullionParser.PropertyContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Parameters;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.statement.Loads;
import dev.mullion.sql.statement.PartitionChoice;
import dev.mullion.sql.statement.Variable;
import dev.mullion.store.load.LoadOptions;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.table.api.TableConfig;
import org.jspecify.annotations.Nullable;

/** The clauses of LOAD DATA that say how its file is read: MySQL's, and Doris's PROPERTIES. */
final class LoadClauses {
    private static final int MAX_SKIPPED_LINES = 1_000_000;

    private final LoadDataContext statement;
    private final TextClauses marks;
    private double tolerance;
    private ZoneId zone;
    private @Nullable String label;

    LoadClauses(LoadDataContext statement, TableConfig config) {
        this.statement = statement;
        LoadOptions session = Loads.options(config, List.of(), false);
        tolerance = session.maxFilterRatio();
        zone = session.zone();
        marks = new TextClauses(statement.fieldOption(), statement.lineOption());
        if (statement.properties() != null) {
            statement.properties().propertyList().property().forEach(this::read);
        }
    }

    DelimitedText.Syntax syntax() {
        BigInteger skipped =
                statement.skipped == null ? BigInteger.ZERO : Parameters.rows(statement.skipped);
        if (skipped.compareTo(BigInteger.valueOf(MAX_SKIPPED_LINES)) > 0) {
            throw Positions.error(
                    statement.skipped, "At most " + MAX_SKIPPED_LINES + " lines can be ignored.");
        }
        return new DelimitedText.Syntax(
                marks.separator,
                marks.enclosure,
                marks.escape,
                marks.linePrefix,
                marks.lineEnd,
                skipped.intValue(),
                TextClauses.charset(statement.characterSet()));
    }

    LoadOptions options(List<String> columns) {
        return new LoadOptions(columns, false, tolerance, zone)
                .withLabel(label)
                .inPartitions(PartitionChoice.names(statement.partitionChoice()));
    }

    private void read(PropertyContext property) {
        String value = (property.DASH().isEmpty() ? "" : "-") + Names.text(property.setting);
        try {
            switch (Names.fold(Names.of(property.name))) {
                case "max_filter_ratio" -> tolerance = Double.parseDouble(value);
                case "label" -> label = value;
                case "timezone" -> zone = ZoneId.of(value);
                case "enclose" -> marks.enclosure = TextClauses.character(property, value);
                case "escape" -> marks.escape = TextClauses.character(property, value);
                case "trim_double_quotes" ->
                        marks.enclosure = Variable.truth(value) ? "\"" : marks.enclosure;
                case "strict_mode", "timeout", "exec_mem_limit" -> {}
                default ->
                        throw Positions.error(
                                property,
                                "Unknown property '%s'. LOAD DATA takes label, max_filter_ratio, timezone, enclose, escape and trim_double_quotes."
                                        .formatted(Names.of(property.name)));
            }
        } catch (IllegalArgumentException | DateTimeException invalid) {
            throw Positions.error(
                    property, "'%s' is no valid %s.".formatted(value, Names.of(property.name)));
        }
    }
}
