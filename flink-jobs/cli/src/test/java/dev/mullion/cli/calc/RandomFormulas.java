package dev.mullion.cli.calc;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Rows with edge values, and expressions over them. */
final class RandomFormulas {
    static final String COLUMNS =
            "(id INT, y TINYINT, i INT, l BIGINT, m DECIMAL(9, 2), n DECIMAL(18, 5), w DECIMAL(30, 3), f DOUBLE, d DATE, e DATE, t DATETIME(3), s VARCHAR(20), b BOOLEAN)";

    /** In a form, N stands for a number, X for an exact one and B for a truth value. */
    private static final Pattern HOLE = Pattern.compile("\\b[NXB]\\b");

    private static final String EXACT =
            "X + X|X - X|X * X|-X|abs(X)|X / m|n / X|i % 7|l DIV 3|CASE WHEN B THEN X ELSE X END"
                    + "|CASE WHEN B THEN X WHEN B THEN X END|coalesce(X, X)|CAST(X AS DECIMAL(6, 1))"
                    + "|CAST(X AS DECIMAL(38, 8))|year(d) + X|length(s) * X";
    private static final String NUMBER =
            "X|X|N + f|f - N|N * 0.5e0|N / f|i / y|CAST(X AS DOUBLE) / 4";
    private static final String TRUTH =
            "X < X|X <= X|X = X|X <> X|N > N|N >= f|f <> N|B AND B|B OR B|NOT B|B IS TRUE|B IS NOT FALSE"
                    + "|B IS NULL|X IS NOT NULL|X IN (1, 2, 2.5)|X NOT BETWEEN -1 AND 3";
    private static final String TESTS =
            "b|d < e|d >= '2031-01-03'|t > '2031-01-02 00:00:00.5'|s = 'ab'|s <> ''|s IN ('é', 'aba', '')"
                    + "|s NOT IN ('a', 'ab')|s IS NULL|s LIKE 'a%'|s LIKE '%a'|s LIKE 'a%a'|s LIKE '%b%%a%'"
                    + "|s LIKE '%aba%ba'|s LIKE '%'|s LIKE 'ab'|s LIKE '_b%'|s NOT LIKE '%é%'"
                    + "|substr(s, 1, 2) IN ('ab', 'ba')|month(e) = 1";

    private final Random random;

    RandomFormulas(long seed) {
        random = new Random(seed);
    }

    /**
     * @param huge whether some numbers are near the ends of their types
     */
    String values(int rows, boolean huge) {
        return IntStream.range(0, rows)
                .mapToObj(id -> "(" + id + ", " + row(huge) + ")")
                .collect(Collectors.joining(", "));
    }

    String any() {
        return fill(pick("N|X|X|B|B|CASE WHEN B THEN 'yes' WHEN B THEN 'é' END"), 3);
    }

    String condition() {
        return fill("B", 2);
    }

    private String fill(String form, int depth) {
        return HOLE.matcher(form).replaceAll(hole -> "(" + part(hole.group(), depth) + ")");
    }

    private String part(String kind, int depth) {
        if (depth == 0 || random.nextInt(4) == 0) {
            return pick(kind.equals("B") ? TESTS : "y|i|l|m|n|w|y|i|m|2|0|-1.25|0.005");
        }
        return fill(pick(kind.equals("B") ? TRUTH : kind.equals("N") ? NUMBER : EXACT), depth - 1);
    }

    private String row(boolean huge) {
        String dates = "'2031-01-01'|'2031-01-03'|'2031-02-28'" + (huge ? "|'1969-12-31'" : "");
        return List.of(
                        "0|1|-2|3|-128|127",
                        "0|1|2|-7|40" + (huge ? "|2147483647|-2147483648" : ""),
                        "0|1|-3|900" + (huge ? "|9223372036854775807|-9007199254740993" : ""),
                        "0|1|2.5|-0.05|8|-2" + (huge ? "|9999999.99" : ""),
                        "0|2|0.00005|-1.25|99.95" + (huge ? "|-9999999999999.99999" : ""),
                        "0|1|2.5|-0.125" + (huge ? "|123456789012345678901234.567" : ""),
                        "0e0|-0e0|1e0|2.5e0|-1e-3|1e30",
                        dates,
                        dates,
                        "'2031-01-02'|'2031-01-02 00:00:00.5'|'2031-01-02 00:00:00.501'",
                        "''|'a'|'ab'|'aba'|'ababa'|'ba'|'é'|'xbéa'",
                        "TRUE|FALSE")
                .stream()
                .map(choices -> random.nextInt(9) == 0 ? "NULL" : pick(choices))
                .collect(Collectors.joining(", "));
    }

    private String pick(String choices) {
        String[] all = choices.split("\\|", -1);
        return all[random.nextInt(all.length)];
    }
}
