package dev.mullion.sql.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.connector.file.DelimitedText;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.FieldOptionContext;
import dev.mullion.sql.grammar.MullionParser.LineOptionContext;
import dev.mullion.sql.grammar.MullionParser.LoadDataContext;
import dev.mullion.sql.grammar.MullionParser.PropertyContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Parameters;
import dev.mullion.sql.parse.Positions;
import dev.mullion.store.load.LoadOptions;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.apache.flink.table.api.TableConfig;

/** The clauses of LOAD DATA that say how its file is read: MySQL's, and Doris's PROPERTIES. */
final class LoadClauses {
    private static final int MAX_SKIPPED_LINES = 1_000_000;

    private final LoadDataContext statement;
    private String separator = "\t";
    private String enclosure = "";
    private String escape = "\\";
    private String linePrefix = "";
    private String lineEnd = "\n";
    private double tolerance;
    private ZoneId zone;

    LoadClauses(LoadDataContext statement, TableConfig config) {
        this.statement = statement;
        LoadOptions session = Loads.options(config, List.of(), false);
        tolerance = session.maxFilterRatio();
        zone = session.zone();
        for (FieldOptionContext option : statement.fieldOption()) {
            String text = text(option.getStop());
            switch (option.kind.getType()) {
                case MullionLexer.TERMINATED -> separator = terminator(option, text);
                case MullionLexer.ENCLOSED -> enclosure = character(option, text);
                default -> escape = character(option, text);
            }
        }
        for (LineOptionContext option : statement.lineOption()) {
            if (option.STARTING() != null) {
                linePrefix = text(option.getStop());
            } else {
                lineEnd = terminator(option, text(option.getStop()));
            }
        }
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
                separator, enclosure, escape, linePrefix, lineEnd, skipped.intValue(), charset());
    }

    LoadOptions options(List<String> columns) {
        return new LoadOptions(columns, false, tolerance, zone)
                .inPartitions(PartitionChoice.names(statement.partitionChoice()));
    }

    private void read(PropertyContext property) {
        String value = (property.DASH().isEmpty() ? "" : "-") + Names.text(property.setting);
        try {
            switch (Names.fold(Names.of(property.name))) {
                case "max_filter_ratio" -> tolerance = Double.parseDouble(value);
                case "timezone" -> zone = ZoneId.of(value);
                case "enclose" -> enclosure = character(property, value);
                case "escape" -> escape = character(property, value);
                case "trim_double_quotes" -> enclosure = Variable.truth(value) ? "\"" : enclosure;
                case "strict_mode", "timeout", "exec_mem_limit" -> {}
                default ->
                        throw Positions.error(
                                property,
                                "Unknown property '%s'. LOAD DATA takes max_filter_ratio, timezone, enclose, escape and trim_double_quotes."
                                        .formatted(Names.of(property.name)));
            }
        } catch (IllegalArgumentException | DateTimeException invalid) {
            throw Positions.error(
                    property, "'%s' is no valid %s.".formatted(value, Names.of(property.name)));
        }
    }

    private Charset charset() {
        String name =
                statement.characterSet() == null
                        ? "utf8"
                        : Names.fold(Names.of(statement.characterSet().identifier()));
        try {
            return name.matches("utf8(mb[34])?|binary")
                    ? UTF_8
                    : Charset.forName(name.equals("latin1") ? "windows-1252" : name);
        } catch (IllegalArgumentException unknown) {
            throw Positions.error(
                    statement.characterSet(),
                    "Unknown character set '"
                            + name
                            + "'. Give one such as utf8mb4, latin1 or gbk.");
        }
    }

    /** MySQL spells bytes as 0x01, and Doris as '\x01'. */
    private static String text(Token literal) {
        String written = literal.getText();
        boolean hex =
                literal.getType() == MullionLexer.HEX_STRING
                        || written.matches("['\"](\\\\{1,2}x(\\p{XDigit}{2})+){1,16}['\"]");
        if (!hex) {
            return Names.text(literal);
        }
        String digits = written.replaceAll("(?i)^0x|[\\\\x'\"]", "");
        return new String(
                HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits), UTF_8);
    }

    private static String terminator(ParserRuleContext place, String text) {
        if (text.isEmpty()) {
            throw Positions.error(
                    place, "Fields of fixed width are not supported. Give a terminator.");
        }
        return text;
    }

    private static String character(ParserRuleContext place, String text) {
        if (!text.matches("\\p{ASCII}?")) {
            throw Positions.error(place, "Give one ASCII character or none, not '" + text + "'.");
        }
        return text;
    }
}
