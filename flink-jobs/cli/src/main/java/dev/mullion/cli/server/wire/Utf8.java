package dev.mullion.cli.server.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Tokens;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Optional;
import org.antlr.v4.runtime.Token;

/** Decodes what clients send, and never replaces a byte that it cannot read. */
public final class Utf8 {
    private Utf8() {}

    /**
     * Drivers put a BLOB's bytes between quotes as they are. Such a literal is respelled in hex.
     */
    public static String statement(byte[] bytes) {
        Tokens.checkLength(bytes.length);
        return decode(bytes)
                .or(
                        () ->
                                decode(
                                        withHexLiterals(new String(bytes, ISO_8859_1))
                                                .getBytes(ISO_8859_1)))
                .orElseThrow(
                        () ->
                                ErrorCode.INVALID_TEXT.refuse(
                                        "The statement is not valid UTF-8. Set the client's character set to utf8mb4."));
    }

    static Optional<String> decode(byte[] bytes) {
        // The strict decoder takes three times the memory, so it sees only what may be wrong.
        String text = new String(bytes, UTF_8);
        if (text.indexOf('\uFFFD') < 0) {
            return Optional.of(text);
        }
        try {
            return Optional.of(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException notText) {
            return Optional.empty();
        }
    }

    private static String withHexLiterals(String sql) {
        StringBuilder result = new StringBuilder();
        int copied = 0;
        Token previous = null;
        for (Token token : Tokens.each(sql)) {
            if (token.getType() == MullionLexer.STRING
                    && decode(token.getText().getBytes(ISO_8859_1)).isEmpty()) {
                Token first =
                        previous != null && previous.getType() == MullionLexer.INTRODUCER
                                ? previous
                                : token;
                result.append(sql, copied, first.getStartIndex())
                        .append(" x'")
                        .append(HexFormat.of().formatHex(Names.text(token).getBytes(ISO_8859_1)))
                        .append("' ");
                copied = token.getStopIndex() + 1;
            }
            previous = token;
        }
        return result.append(sql, copied, sql.length()).toString();
    }
}
