package dev.mullion.sql.statement.definition;

import dev.mullion.columnar.text.Collation;
import dev.mullion.sql.grammar.MullionParser.AliasContext;
import dev.mullion.sql.grammar.MullionParser.CharsetOptionContext;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import java.util.regex.Pattern;

/** Checks CHARACTER SET and COLLATE. All text is stored as UTF-8, which holds every other set. */
public final class Collations {
    private static final Pattern CHARSET =
            Pattern.compile(
                    "utf(8|8mb[34]|16|16le|32)|ucs2|ascii|latin[1257]|gbk|gb2312|gb18030|big5|cp\\d+|[su]jis|euckr|koi8[ru]");

    private Collations() {}

    public static void check(CharsetOptionContext option) {
        if (!CHARSET.matcher(Names.fold(Names.of(option.alias()))).matches()) {
            throw Positions.error(
                    option.alias(),
                    "The character set '%s' is not supported. Use utf8mb4, or BLOB for bytes."
                            .formatted(Names.of(option.alias())));
        }
    }

    /** The name as it was spelt, which must be that of a supported collation. */
    public static String name(AliasContext written) {
        String name = Names.fold(Names.of(written));
        var unused = At.node(written, () -> Collation.named(name));
        return name;
    }
}
