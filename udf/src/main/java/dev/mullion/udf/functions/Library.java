package dev.mullion.udf.functions;

import dev.mullion.udf.kernel.Kernel;
import dev.mullion.udf.kernel.ValueType;
import dev.mullion.udf.rows.ObjectTypes;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.logical.LogicalType;

/** The scalar and table functions by name. To add one, add a method to a class listed here. */
public final class Library {
    /** The kernels that users call by name. */
    public static final Map<String, Kernel> PUBLIC =
            Kernel.allOf(
                    ArrayFunctions.class,
                    BitmapConversions.class,
                    BitmapFunctions.class,
                    DateArithmetic.class,
                    DateFormats.class,
                    DateFunctions.class,
                    Durations.class,
                    Encodings.class,
                    HllFunctions.class,
                    JsonBuilders.class,
                    JsonFunctions.class,
                    MathFunctions.class,
                    NumberFormats.class,
                    PatternFunctions.class,
                    SearchFunctions.class,
                    StringFunctions.class,
                    Templates.class);

    /** The kernels that the planner builds operators and other functions from. */
    public static final Map<String, Kernel> INTERNAL =
            Kernel.allOf(
                    ArrayParts.class,
                    CheckedArithmetic.class,
                    CodePointOrder.class,
                    CollatedText.class,
                    Conversions.class,
                    ExactMath.class,
                    FloatOrder.class,
                    TimeZones.class);

    /** Flink has functions of these names, which a module that comes first would replace. */
    private static final Set<String> LEFT_TO_FLINK =
            Set.of(
                    """
                    acos array_join ascii asin atan2 bin char_length character_length date_format dayofmonth \
                    dayofweek dayofyear day from_base64 hex hour instr json_array json_object json_quote json_unquote left like ln locate \
                    log log10 log2 lpad ltrim minute month position power quarter regexp regexp_extract \
                    regexp_extract_all regexp_replace repeat replace reverse right rpad rtrim second sha2 sign sqrt substr substring \
                    timestampdiff to_base64 trim unhex week year convert_tz"""
                            .split(" "));

    private Library() {}

    /** What the module offers Flink's own planner. Of Flink's names it takes only bitmap_*. */
    public static Map<String, FunctionDefinition> forFlink() {
        Map<String, FunctionDefinition> functions = new HashMap<>();
        PUBLIC.forEach(
                (name, kernel) -> {
                    if (kernel.hasFixedTypes() && !LEFT_TO_FLINK.contains(name)) {
                        functions.put(name, kernel);
                    }
                });
        Map<String, LogicalType> exploded =
                Map.of(
                        "explode_bitmap", ObjectTypes.BITMAP.getLogicalType(),
                        "explode_numbers", ValueType.BIGINT.sqlType());
        exploded.forEach(
                (name, input) -> {
                    functions.put(name, new Explode(input, false, false));
                    functions.put(name + "_outer", new Explode(input, true, false));
                });
        return functions;
    }
}
