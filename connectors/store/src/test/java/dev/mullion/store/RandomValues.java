package dev.mullion.store;

import dev.mullion.columnar.text.NumberText;
import dev.mullion.columnar.text.TimeText;
import dev.mullion.store.definition.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Random columns, as text that reads back unchanged, in shapes that call for each encoding. */
final class RandomValues {
    private RandomValues() {}

    static List<List<Object>> generate(Random random, List<SqlType> types, int count) {
        List<List<Object>> rows =
                Stream.<List<Object>>generate(ArrayList::new).limit(count).toList();
        for (SqlType type : types) {
            double nullShare = new double[] {0, 0, 0.1, 0.999, 1}[random.nextInt(5)];
            int distinct = new int[] {1, 40, Integer.MAX_VALUE}[random.nextInt(3)];
            for (List<Object> row : rows) {
                Random source = new Random(random.nextInt(distinct) * 0x9E3779B97F4A7C15L);
                row.add(random.nextDouble() < nullShare ? null : value(source, type));
            }
        }
        return rows;
    }

    private static String value(Random random, SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean() ? "1" : "0";
            case INT -> Integer.toString(random.nextInt());
            case BIGINT -> Long.toString(random.nextLong() >> (random.nextInt(200) == 0 ? 0 : 5));
            case DOUBLE -> NumberText.format((random.nextInt(2_000_000) - 1_000_000) / 8.0);
            case DECIMAL -> {
                BigInteger digits = new BigInteger(type.size() * 3, random);
                yield new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale())
                        .toPlainString();
            }
            case DATE -> TimeText.formatDate(random.nextInt(-700_000, 2_000_000));
            case DATETIME ->
                    TimeText.formatDateTime(
                            random.nextLong(-50_000_000_000_000_000L, 200_000_000_000_000_000L),
                            type.size());
            default ->
                    "é".repeat(random.nextInt(3))
                            + Long.toString(random.nextLong(), 36).substring(random.nextInt(3));
        };
    }
}
