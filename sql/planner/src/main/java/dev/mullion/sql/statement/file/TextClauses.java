package dev.mullion.sql.statement.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.CharacterSetContext;
import dev.mullion.sql.grammar.MullionParser.FieldOptionContext;
import dev.mullion.sql.grammar.MullionParser.LineOptionContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.apache.flink.shaded.guava33.com.google.common.base.Utf8;
import org.jspecify.annotations.Nullable;

/** The FIELDS, LINES and CHARACTER SET clauses of LOAD DATA and INTO OUTFILE. */
public final class TextClauses {
    String separator = "\t";
    String enclosure = "";
    String escape = "\\";
    String linePrefix = "";
    String lineEnd = "\n";

    TextClauses(List<FieldOptionContext> fields, List<LineOptionContext> lines) {
        for (FieldOptionContext option : fields) {
            String text = text(option.getStop());
            switch (option.kind.getType()) {
                case MullionLexer.TERMINATED -> separator = terminator(option, text);
                case MullionLexer.ENCLOSED -> enclosure = character(option, text);
                default -> escape = character(option, text);
            }
        }
        for (LineOptionContext option : lines) {
            if (option.STARTING() != null) {
                linePrefix = text(option.getStop());
            } else {
                lineEnd = terminator(option, text(option.getStop()));
            }
        }
    }

    static Charset charset(@Nullable CharacterSetContext clause) {
        if (clause == null) {
            return UTF_8;
        }
        String name = Names.fold(Names.of(clause.identifier()));
        try {
            return name.matches("utf8(mb[34])?|binary")
                    ? UTF_8
                    : Charset.forName(name.equals("latin1") ? "windows-1252" : name);
        } catch (IllegalArgumentException unknown) {
            throw Positions.error(
                    clause,
                    "Unknown character set '"
                            + name
                            + "'. Give one such as utf8mb4, latin1 or gbk.");
        }
    }

    /** MySQL spells bytes as 0x01, and Doris as '\x01'. */
    public static String text(Token literal) {
        String written = literal.getText();
        boolean hex =
                literal.getType() == MullionLexer.HEX_STRING
                        || written.matches("['\"](\\\\{1,2}x(\\p{XDigit}{2})+){1,16}['\"]");
        if (!hex) {
            return Names.text(literal);
        }
        String digits = written.replaceAll("(?i)^0x|[\\\\x'\"]", "");
        byte[] bytes = HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits);
        if (!Utf8.isWellFormed(bytes)) {
            throw Positions.error(
                    literal,
                    written
                            + " is not text in UTF-8. Write the character itself in quotes, whatever the file's character set.");
        }
        return new String(bytes, UTF_8);
    }

    private static String terminator(ParserRuleContext place, String text) {
        if (text.isEmpty()) {
            throw Positions.error(
                    place, "Fields of fixed width are not supported. Give a terminator.");
        }
        return text;
    }

    static String character(ParserRuleContext place, String text) {
        if (!text.matches("\\p{ASCII}?")) {
            throw Positions.error(place, "Give one ASCII character or none, not '" + text + "'.");
        }
        return text;
    }
}
