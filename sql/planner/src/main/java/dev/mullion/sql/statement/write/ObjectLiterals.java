package dev.mullion.sql.statement.write;

import dev.mullion.sql.grammar.MullionParser.FunctionCallContext;
import dev.mullion.sql.parse.Literals;
import dev.mullion.sql.parse.Names;
import dev.mullion.udf.functions.BitmapConversions;
import dev.mullion.udf.functions.HllFunctions;
import dev.mullion.udf.rows.Slice;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * BITMAP and HLL have no literals, so a long VALUES list has a call such as {@code to_bitmap(7)} in
 * every row. The planner would spend a millisecond on each.
 */
final class ObjectLiterals {
    /** Each treats a whole number as it does the number's text. */
    private static final Map<String, Function<Slice, @Nullable Object>> MAKERS =
            Map.of(
                    "to_bitmap", BitmapConversions::toBitmap,
                    "bitmap_hash", BitmapConversions::bitmapHash,
                    "bitmap_hash64", BitmapConversions::bitmapHash64,
                    "bitmap_from_string", BitmapConversions::bitmapFromString,
                    "hll_hash", HllFunctions::hllHash);

    /** The name, the parentheses and one argument. */
    private static final int PLAIN_CALL_PARTS = 4;

    private ObjectLiterals() {}

    /** The value of such a call on a string or a whole number. */
    static Optional<Literals.Constant> constant(FunctionCallContext call) {
        Function<Slice, @Nullable Object> maker =
                MAKERS.get(Names.fold(call.functionName().getText()));
        if (maker == null
                || call.getChildCount() != PLAIN_CALL_PARTS
                || call.arguments.size() != 1) {
            return Optional.empty();
        }
        return Literals.constant(call.arguments.get(0))
                .map(Literals.Constant::value)
                .filter(
                        value ->
                                value instanceof String
                                        || (value instanceof BigDecimal number
                                                && number.scale() == 0))
                .map(value -> new Literals.Constant(maker.apply(Slice.of(value.toString()))));
    }
}
