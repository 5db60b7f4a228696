package dev.mullion.sql.statement.definition;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionParser.ColumnTypeContext;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.parse.Suggestions;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.Unsigned;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** The column types of Doris and MySQL, and the stored type that each becomes. */
final class DeclaredTypes {
    private static final int FLOAT_BITS = 24;
    private static final int DORIS_DECIMAL_SCALE = 9;

    private static final Map<String, Function<DeclaredTypes, SqlType>> TYPES = new HashMap<>();
    private static final Map<String, String> REFUSED = new HashMap<>();

    static {
        define("bool boolean", type -> SqlType.BOOLEAN);
        define("bit", DeclaredTypes::bit);
        define(
                "tinyint int1",
                type -> type.integer(SqlType.TINYINT, SqlType.SMALLINT, Unsigned.TINYINT));
        define(
                "smallint int2",
                type -> type.integer(SqlType.SMALLINT, SqlType.INT, Unsigned.SMALLINT));
        define(
                "mediumint middleint int3",
                type -> type.integer(SqlType.INT, SqlType.INT, Unsigned.MEDIUMINT));
        define("int integer int4", type -> type.integer(SqlType.INT, SqlType.BIGINT, Unsigned.INT));
        define(
                "bigint int8",
                type -> type.integer(SqlType.BIGINT, SqlType.decimal(20, 0), Unsigned.BIGINT));
        define("year", type -> SqlType.SMALLINT);
        define(
                "float float4",
                type ->
                        type.approximate(
                                type.sizes.size() == 1 && type.size(0) > FLOAT_BITS
                                        ? SqlType.DOUBLE
                                        : SqlType.FLOAT));
        define("double real float8", type -> type.approximate(SqlType.DOUBLE));
        define("decimal dec numeric fixed decimalv2 decimalv3", DeclaredTypes::decimal);
        define("date datev1 datev2", type -> SqlType.DATE);
        define("datetime datetimev1 datetimev2 timestamp", type -> SqlType.datetime(type.size(0)));
        define("time", type -> SqlType.time(type.size(0)));
        define(
                "char character nchar",
                type ->
                        type.written.VARYING() == null
                                ? SqlType.character(type.size(1))
                                : type.varchar());
        define("varchar nvarchar", DeclaredTypes::varchar);
        define("string text tinytext mediumtext longtext", type -> SqlType.STRING);
        define("binary", type -> SqlType.varbinary(type.size(1)));
        define("varbinary", type -> SqlType.varbinary(type.size(SqlType.MAX_VARCHAR_LENGTH)));
        define("blob tinyblob mediumblob longblob bytes", type -> SqlType.BLOB);
        define("bitmap", type -> SqlType.BITMAP);
        define("hll", type -> SqlType.HLL);

        refuse("largeint", "Use DECIMAL(38,0) or BIGINT.");
        refuse("enum set", "Its list of values would not be enforced. Use VARCHAR.");
        refuse("serial", "It implies AUTO_INCREMENT. Use BIGINT.");
        refuse(
                "json jsonb variant array map struct row",
                "Keep the value as JSON text in a STRING.");
        refuse("ipv4 ipv6", "Use VARCHAR(45).");
        refuse("quantile_state agg_state geometry point", "Use another type.");
    }

    private final ColumnTypeContext written;
    private final List<Token> sizes;
    private final Consumer<String> warn;
    private Unsigned range = Unsigned.FRACTION;

    /** The stored type, and the range within it if the column is UNSIGNED. */
    record Resolved(SqlType type, @Nullable Unsigned unsigned) {}

    private DeclaredTypes(ColumnTypeContext written, Consumer<String> warn) {
        this.written = written;
        this.sizes = written.sizes;
        this.warn = warn;
    }

    static Resolved resolve(ColumnTypeContext written, Consumer<String> warn) {
        String name = Names.fold(Names.of(written.identifier()));
        Function<DeclaredTypes, SqlType> definition = TYPES.get(name);
        if (definition == null || written.angled() != null) {
            String problem =
                    REFUSED.containsKey(name)
                            ? "The type "
                                    + name.toUpperCase(Locale.ROOT)
                                    + " is not supported. "
                                    + REFUSED.get(name)
                            : "Unknown type '"
                                    + SqlText.of(written)
                                    + "'."
                                    + Suggestions.didYouMean(name, TYPES.keySet());
            throw Positions.error(written, problem);
        }
        DeclaredTypes declared = new DeclaredTypes(written, warn);
        SqlType type = At.node(written, () -> definition.apply(declared));
        declared.checkModifiers(type);
        return new Resolved(type, declared.unsigned() ? declared.range : null);
    }

    private void checkModifiers(SqlType type) {
        boolean integer = type.holdsIntegers();
        boolean fraction =
                Set.of(SqlType.Kind.DECIMAL, SqlType.Kind.FLOAT, SqlType.Kind.DOUBLE)
                        .contains(type.kind());
        if (sizes.size()
                        > (fraction
                                ? 2
                                : type.kind() == SqlType.Kind.DATE || type.holdsSets() ? 0 : 1)
                || (unsigned() && !integer && !fraction)) {
            throw Positions.error(written, "'" + SqlText.of(written) + "' is not a valid type.");
        }

        if (!written.ZEROFILL().isEmpty()) {
            warn.accept("ZEROFILL has no effect: values are shown without leading zeros.");
        }
    }

    private boolean unsigned() {
        return !written.UNSIGNED().isEmpty() || !written.ZEROFILL().isEmpty();
    }

    /** A display width, as in INT(11), means nothing. */
    private SqlType integer(SqlType signed, SqlType wider, Unsigned ifUnsigned) {
        range = ifUnsigned;
        return unsigned() ? wider : signed;
    }

    private SqlType approximate(SqlType type) {
        if (sizes.size() == 2) {
            warn.accept(
                    "values are not rounded to "
                            + sizes.get(1).getText()
                            + " digits. DECIMAL would round them.");
        }
        return type;
    }

    private SqlType bit() {
        if (size(1) != 1) {
            throw new UserError("Only BIT(1) is supported. Use BIGINT.");
        }
        return SqlType.BOOLEAN;
    }

    private SqlType decimal() {
        return sizes.isEmpty()
                ? SqlType.decimal(SqlType.MAX_DECIMAL_PRECISION, DORIS_DECIMAL_SCALE)
                : SqlType.decimal(
                        number(sizes.get(0)), sizes.size() > 1 ? number(sizes.get(1)) : 0);
    }

    /** MySQL's longest VARCHAR is two characters longer than Doris's. */
    private SqlType varchar() {
        int length = size(SqlType.MAX_VARCHAR_LENGTH);
        return length > SqlType.MAX_VARCHAR_LENGTH && length <= 65_535
                ? SqlType.STRING
                : SqlType.varchar(length);
    }

    private int size(int otherwise) {
        return sizes.isEmpty() || sizes.get(0).getText().equals("*")
                ? otherwise
                : number(sizes.get(0));
    }

    static int number(Token digits) {
        if (!digits.getText().matches("\\d{1,9}")) {
            throw new UserError("Expected a small whole number, not " + digits.getText() + ".");
        }
        return Integer.parseInt(digits.getText());
    }

    private static void define(String names, Function<DeclaredTypes, SqlType> definition) {
        Stream.of(names.split(" ")).forEach(name -> TYPES.put(name, definition));
    }

    private static void refuse(String names, String remedy) {
        Stream.of(names.split(" ")).forEach(name -> REFUSED.put(name, remedy));
    }
}
