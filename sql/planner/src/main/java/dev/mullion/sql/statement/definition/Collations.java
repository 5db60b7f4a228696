package dev.mullion.sql.statement.definition;

import dev.mullion.sql.grammar.MullionParser.CharsetOptionContext;
import dev.mullion.sql.grammar.MullionParser.CollateOptionContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Checks CHARACTER SET and COLLATE. All text is stored as UTF-8, which holds every other set. */
public final class Collations {
    private static final Pattern CHARSET =
            Pattern.compile(
                    "utf(8|8mb[34]|16|16le|32)|ucs2|ascii|latin[1257]|gbk|gb2312|gb18030|big5|cp\\d+|[su]jis|euckr|koi8[ru]");
    private static final Pattern COLLATION =
            Pattern.compile("binary|(" + CHARSET + ")(_\\w+)?_(bin|ci|cs|cs_ks)");

    private Collations() {}

    public static void check(CharsetOptionContext option) {
        if (!CHARSET.matcher(Names.fold(Names.of(option.alias()))).matches()) {
            throw Positions.error(
                    option.alias(),
                    "The character set '%s' is not supported. Use utf8mb4, or BLOB for bytes."
                            .formatted(Names.of(option.alias())));
        }
    }

    public static String name(CollateOptionContext option, Consumer<String> warn) {
        String name = Names.fold(Names.of(option.alias()));
        if (!COLLATION.matcher(name).matches()) {
            throw Positions.error(
                    option.alias(),
                    "Unknown collation '%s'. Use utf8mb4_bin, or leave it out.".formatted(name));
        }
        if (!name.matches("binary|.*_bin")) {
            warn.accept(
                    "The collation "
                            + name
                            + " is not applied: strings compare by code point, so case and accents count.");
        }
        return name;
    }
}
