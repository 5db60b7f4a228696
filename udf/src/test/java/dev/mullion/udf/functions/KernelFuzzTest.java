package dev.mullion.udf.functions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.aggregate.TagExpression;
import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.bitmap.Hll;
import dev.mullion.udf.kernel.BoundKernel;
import dev.mullion.udf.kernel.Kernel;
import dev.mullion.udf.kernel.Overload;
import dev.mullion.udf.kernel.ValueType;
import dev.mullion.udf.values.DateUnit;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * The functions that parse text or bytes give a result or a user error, whatever they get. {@code
 * -Dfuzz.seed} and {@code -Dfuzz.scale} vary the input.
 */
class KernelFuzzTest {
    private static final int SCALE = Integer.getInteger("fuzz.scale", 1);

    /** The pieces of JSON and its paths, date formats, times, patterns and formulas of tags. */
    private static final List<List<String>> ALPHABETS =
            Stream.of(
                            "$ $ .a .* .\"b\" [0] [*] [last] [last-9] [-1] [999999999] . [ \" \\ **",
                            "{ } [ ] \"a\" : , 1 1e999 -0.5 null true \"\\ud800\" {\"a\":[1,{}]} [1,2]",
                            "%Y %y %m %c %d %e %j %H %h %p %i %s %f %U %u %V %v %X %x %W %w %a %b %M %D %T %r % - yyyy",
                            "2020 0000 9999 99 53 366 00 1 12 31 - : . PM Mon January +08:00 UTC day 99999999999999999999",
                            "a b ( ) | & ^ - * + ? {2} [ ] \\ \\1 % _ , é 😀 \0 \t %s {} {0}")
                    .map(pieces -> List.of(pieces.split(" ")))
                    .toList();

    private static final long[] NUMBERS = {
        0,
        1,
        -1,
        2,
        7,
        40,
        400,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        1L << 32,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };

    private static final Set<ValueType> NOT_GENERATED =
            Set.of(
                    ValueType.ARRAY,
                    ValueType.ELEMENT,
                    ValueType.ANY,
                    ValueType.BIGINT_ARRAY,
                    ValueType.STRING_ARRAY,
                    ValueType.BITMAP,
                    ValueType.BITMAP_DATA,
                    ValueType.HLL,
                    ValueType.ROUNDING,
                    ValueType.ZONE);

    private final Random random = new Random(Long.getLong("fuzz.seed", 1));
    private final Map<String, String> faults = new TreeMap<>();
    private int results;

    @AfterEach
    void noFaults() {
        assertThat(String.join("\n", faults.values())).isEmpty();
        assertThat(results).isGreaterThan(100);
    }

    @Test
    void scalarFunctions() {
        for (Kernel kernel : Library.PUBLIC.values()) {
            for (Overload method : kernel.overloads()) {
                if (method.parameters().stream().anyMatch(NOT_GENERATED::contains)
                        || method.result() == ValueType.ARRAY) {
                    continue;
                }
                List<LogicalType> types =
                        method.parameters().stream().map(ValueType::sqlType).toList();
                BoundKernel bound = kernel.bind(method.result().sqlType(), types);
                for (int round = 0; round < 200 * SCALE; round++) {
                    Object[] arguments = method.parameters().stream().map(this::value).toArray();
                    attempt(kernel.name(), arguments, () -> bound.eval(arguments));
                }
            }
        }
    }

    @Test
    void formulasOfTags() {
        for (int round = 0; round < 5000 * SCALE; round++) {
            String formula = text(ALPHABETS.get(ALPHABETS.size() - 1));
            attempt(
                    "tags",
                    new Object[] {formula},
                    () -> TagExpression.parse(formula).formula().holds(tag -> tag % 2 == 0));
        }
    }

    @Test
    void bitmapAndSketchBytes() {
        for (int round = 0; round < 100 * SCALE; round++) {
            long step = 1L << random.nextInt(40);
            long[] members =
                    LongStream.range(0, 1 << random.nextInt(14)).map(i -> i * step).toArray();
            Hll sketch = new Hll();
            random.longs(members.length).forEach(sketch::add);
            byte[] soundSet = Bitmap64.of(members).toBytes();
            byte[] soundSketch = sketch.toBytes();
            for (int attempt = 0; attempt < 20; attempt++) {
                byte[] set = damaged(soundSet);
                attempt(
                        "bitmap",
                        new Object[] {Base64.getEncoder().encodeToString(set)},
                        () -> {
                            Bitmap64 read = Bitmap64.read(set);
                            assertThat(Bitmap64.read(read.toBytes()).andCardinality(read))
                                    .isEqualTo(read.cardinality());
                        });
                byte[] bytes = damaged(soundSketch);
                attempt(
                        "hll",
                        new Object[] {Base64.getEncoder().encodeToString(bytes)},
                        () -> {
                            Hll read = Hll.read(bytes);
                            assertThat(Hll.read(read.toBytes()).cardinality())
                                    .isEqualTo(read.cardinality())
                                    .isNotNegative();
                        });
            }
        }
    }

    private byte[] damaged(byte[] sound) {
        byte[] bytes =
                Arrays.copyOf(
                        sound,
                        random.nextInt(4) == 0
                                ? 1 + random.nextInt(sound.length + 8)
                                : sound.length);
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            int at =
                    random.nextInt(
                            random.nextBoolean() ? bytes.length : Math.min(bytes.length, 24));
            bytes[at] = (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(12) - 1);
        }
        return bytes;
    }

    private void attempt(String name, Object[] arguments, Runnable call) {
        try {
            call.run();
            results++;
        } catch (UserError | DateTimeException refused) {
            assertThat(refused).message().isNotBlank();
        } catch (RuntimeException | VirtualMachineError fault) {
            faults.putIfAbsent(
                    name + fault.getClass(), name + Arrays.toString(arguments) + ": " + fault);
        }
    }

    private Object value(ValueType type) {
        long number = NUMBERS[random.nextInt(NUMBERS.length)];
        LocalDate date =
                LocalDate.of(random.nextBoolean() ? 0 : 9999, 1, 1)
                        .plusDays(random.nextInt(2) * 364L);
        return switch (type) {
            case BOOLEAN -> random.nextBoolean();
            case INT -> (int) number;
            case BIGINT -> number;
            case DOUBLE ->
                    random.nextBoolean() ? number * 1e289 : number / (double) random.nextInt(3);
            case FLOAT -> number / (float) random.nextInt(3);
            case DECIMAL -> DecimalData.fromBigDecimal(BigDecimal.valueOf(number), 38, 9);
            case DATE -> (int) date.toEpochDay();
            case TIME -> random.nextInt(86_400_000);
            case DATETIME -> TimestampData.fromLocalDateTime(date.atTime(23, 59, 59));
            case BYTES -> anyText().getBytes(UTF_8);
            case JSON_PATH -> StringData.fromString("$" + text(ALPHABETS.get(0)));
            case UNIT ->
                    StringData.fromString(
                            List.of(DateUnit.values())
                                    .get(random.nextInt(DateUnit.values().length))
                                    .name());
            default -> StringData.fromString(anyText());
        };
    }

    private String anyText() {
        return text(ALPHABETS.get(random.nextInt(ALPHABETS.size())));
    }

    private String text(List<String> pieces) {
        return random.ints(random.nextInt(1 + random.nextInt(8)), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
    }
}
