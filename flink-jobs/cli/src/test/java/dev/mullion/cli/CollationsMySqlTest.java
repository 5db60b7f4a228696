package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.columnar.text.Collation;
import dev.mullion.udf.collation.TextOrder;
import dev.mullion.udf.rows.Slice;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Asks a real MySQL the same questions. Which spelling a group shows is open, so they ask for ids.
 */
@Tag("programs")
@SuppressWarnings("NullAway.Init")
class CollationsMySqlTest {
    /** Equal in some collations, or nearly so. */
    private static final List<String> PARTS =
            List.of(
                    ("a|A|á|Ä|a\u0301|ae|æ|Æ|e|É|ss|ß|S|fi|ﬁ|o|Ø|ö|œ|i|İ|ı|ł|l|и|Й|е|ё|σ|ς|Ω|中|文|㐀|𠀀|あ|ア|한|😀|😁|🥰"
                                    + "| |  |\u00A0|\t|\n|\1|\u200B|_|%|％|-|,|^|1|²|z")
                            .split("\\|", -1));

    private static final String ALPHABETS =
            "0-24F 370-52F 1E00-1FFF 2000-206F 3041-3096 30A1-30FA 3400-3410 4E00-4F00 AC00-AD00 F900-F910 FB00-FB06 FF01-FF5E"
                    + " 1F300-1F64F 1F900-1F9FF 20000-20010";

    /** Those among them that sort otherwise here in the unicode_ci collations. */
    private static final String ODD_IN_UNICODE_4 = "῾᾿᾽῍῎῏῝῞῟῀⁒‖Ϻϻ";

    private static MySqlServer mysql;
    private static Session session;

    @BeforeAll
    static void start(@TempDir Path folder, @TempDir Path warehouse) throws Exception {
        mysql = new MySqlServer(folder);
        session = Session.open(warehouse);
        Random random = new Random(Long.getLong("collations.seed", 7));
        List<String> texts = new ArrayList<>(List.of("", "a ", "a\t", "a \t", "a b", "A  b"));
        texts.addAll(PARTS);
        while (texts.size() < 130) {
            texts.add(
                    random.ints(2 + random.nextInt(2), 0, PARTS.size())
                            .mapToObj(PARTS::get)
                            .collect(Collectors.joining()));
        }
        both("CREATE TABLE raw (id INT, s VARCHAR(9) COLLATE utf8mb4_0900_bin)");
        both(
                IntStream.range(0, texts.size())
                        .mapToObj(id -> "(%d, '%s')".formatted(id, texts.get(id)))
                        .collect(
                                Collectors.joining(
                                        ", ",
                                        "INSERT INTO raw VALUES (-1, NULL), (-2, NULL), ",
                                        "")));
        both(
                "CREATE TABLE t (id INT, s VARCHAR(9), g VARCHAR(9) COLLATE utf8mb4_general_ci) COLLATE utf8mb4_0900_ai_ci");
        both("INSERT INTO t SELECT id, s, s FROM raw");
    }

    @AfterAll
    static void stop() throws SQLException {
        try {
            mysql.close();
        } finally {
            session.close();
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "BINARY")
    void charactersSortAlike(Collation collation) throws SQLException {
        String values =
                List.of(ALPHABETS.split(" ")).stream()
                        .flatMap(range -> range(range).boxed())
                        .filter(
                                each ->
                                        !collation.name().contains("UNICODE")
                                                || ODD_IN_UNICODE_4.indexOf(each) < 0)
                        .toList()
                        .toString();
        List<List<String>> ranked =
                mysql.execute(
                        """
                        SELECT point, dense_rank() OVER (ORDER BY convert(c USING %1$s) COLLATE %2$s) r
                        FROM (SELECT point, char(point USING utf32) c
                              FROM json_table('%3$s', '$[*]' COLUMNS (point INT PATH '$')) j) p
                        WHERE hex(convert(convert(c USING %1$s) USING utf32)) = hex(c) ORDER BY r"""
                                .formatted(collation.characterSet(), collation, values));
        TextOrder order = TextOrder.named(collation.toString());
        List<String> misplaced = new ArrayList<>();
        for (int i = 1; i < ranked.size(); i++) {
            String before = Character.toString(Integer.parseInt(ranked.get(i - 1).get(0)));
            String after = Character.toString(Integer.parseInt(ranked.get(i).get(0)));
            boolean tied = ranked.get(i - 1).get(1).equals(ranked.get(i).get(1));
            int ours = Slice.of(order.key(before)).compare(Slice.of(order.key(after)));
            if (tied ? ours != 0 : ours >= 0) {
                misplaced.add(before + (tied ? "=" : "<") + after);
            }
        }
        assertThat(ranked).hasSizeGreaterThan(127);
        assertThat(misplaced).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"0900_ai_ci", "0900_as_ci", "0900_as_cs", "general_ci", "unicode_ci", "bin"})
    void pairsCompareAlike(String collation) throws SQLException {
        // Under this one, only MySQL locates a letter in a ligature.
        String wanted = collation.equals("0900_as_ci") ? "s NOT REGEXP '[æÆœß]'" : "TRUE";
        assertSame(
                """
                WITH c AS (SELECT id, s COLLATE utf8mb4_%s AS s FROM raw WHERE %s)
                SELECT a.id, b.id, a.s, b.s, a.s = b.s, a.s < b.s, a.s <=> b.s, strcmp(a.s, b.s), a.s BETWEEN b.s AND 'Z',
                  a.s IN (b.s, 'AE', 'ss'), CASE a.s WHEN b.s THEN 1 WHEN 'e' THEN 2 END, nullif(a.s, b.s), field(a.s, 'x', b.s),
                  least(a.s, b.s), greatest(a.s, b.s), (a.s, a.id) >= (b.s, b.id),
                  a.s LIKE b.s, a.s LIKE concat('%%', b.s, '_'), find_in_set(a.s, concat('x,', b.s, ',y')),
                  locate(a.s, b.s), instr(a.s, b.s), locate(a.s, b.s, 2), a.s REGEXP 'A|é|ж|й'
                FROM c a, c b ORDER BY a.id, b.id"""
                        .formatted(collation, wanted));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM t ORDER BY # DESC, id LIMIT 100",
                "SELECT min(id), count(*) FROM t GROUP BY # ORDER BY #",
                "SELECT count(DISTINCT #), count(DISTINCT #, id % 2), group_concat(id ORDER BY # DESC, id) FROM t WHERE id >= 0",
                "SELECT a.id, b.id FROM t a LEFT JOIN t b USING (#) ORDER BY 1, 2",
                "SELECT t.id, m.k FROM t JOIN (SELECT id % 9 k, min(#) lo, max(#) hi FROM t GROUP BY 1) m ON # IN (lo, hi) ORDER BY 1, 2",
                "SELECT id, rank() OVER (ORDER BY #), count(*) OVER (ORDER BY # DESC), sum(id) OVER (PARTITION BY #),"
                        + " # = max(#) OVER (ORDER BY id ROWS 3 PRECEDING) FROM t ORDER BY id",
                "SELECT id, # IN (SELECT # FROM t WHERE id % 3 = 0), # >= ALL (SELECT # FROM t WHERE id BETWEEN 9 AND 20),"
                        + " (SELECT sum(b.id) FROM t b WHERE b.# = a.#) FROM t a ORDER BY id",
                """
                WITH l AS (SELECT # FROM t WHERE id % 3 <> 0), r AS (SELECT # FROM t WHERE id % 2 = 0)
                SELECT u.op, t.id FROM t JOIN (
                  SELECT 1 op, # FROM (TABLE l UNION TABLE r) x UNION ALL SELECT 2, # FROM (TABLE l INTERSECT TABLE r) x
                  UNION ALL SELECT 3, # FROM (TABLE l EXCEPT TABLE r) x UNION ALL SELECT 4, # FROM (TABLE l INTERSECT ALL TABLE r) x
                  UNION ALL SELECT 5, # FROM (TABLE l EXCEPT ALL TABLE r) x UNION ALL SELECT DISTINCT 6, # FROM l
                ) u ON u.# <=> t.# ORDER BY 1, 2"""
            })
    void queriesAnswerAlike(String query) throws SQLException {
        assertSame(query.replace("#", "s"));
        assertSame(query.replace("#", "g"));
    }

    @Test
    void collationsMeetAlike() throws SQLException {
        assertSame(
                """
                SELECT t.id, r.s = left(t.s, 1), t.s = 'a' AND r.s = 'A', BINARY t.s = 'a', t.s = 'A' COLLATE utf8mb4_0900_as_ci, g = t.s COLLATE utf8mb4_unicode_ci,
                  concat(g, ' ') = 'A', coalesce(t.s, 'a') = 'A', if(t.id > 9, t.s, r.s) = 'SS', t.s LIKE BINARY 'a%',
                  (SELECT max(g) FROM t WHERE id = 7) = 'Á '
                FROM t JOIN raw r USING (id) ORDER BY 1""");
    }

    @Test
    void collationsAreListedAlike() throws SQLException {
        assertSame(
                Arrays.stream(Collation.values())
                        .map(each -> "'" + each + "'")
                        .collect(
                                Collectors.joining(
                                        ", ",
                                        "SELECT id, collation_name, character_set_name, pad_attribute FROM information_schema.collations WHERE collation_name IN (",
                                        ") ORDER BY id")));
    }

    private static IntStream range(String hexadecimal) {
        String[] ends = hexadecimal.split("-", -1);
        return IntStream.rangeClosed(Integer.parseInt(ends[0], 16), Integer.parseInt(ends[1], 16));
    }

    private static void both(String statement) throws SQLException {
        mysql.execute(statement);
        session.execute(statement);
    }

    private static void assertSame(String query) throws SQLException {
        List<List<String>> expected = mysql.execute(query);
        List<List<String>> actual =
                session.execute(query).rows().stream()
                        .map(row -> row.stream().map(CollationsMySqlTest::text).toList())
                        .toList();
        assertThat(actual.size()).as(query).isEqualTo(expected.size()).isPositive();
        List<String> differences = new ArrayList<>();
        for (int row = 0; row < expected.size(); row++) {
            if (!actual.get(row).equals(expected.get(row))) {
                differences.add(actual.get(row) + " should be " + expected.get(row));
            }
        }
        assertThat(differences.stream().limit(5)).as(query).isEmpty();
    }

    private static String text(Object value) {
        return value instanceof Boolean truth ? (truth ? "1" : "0") : String.valueOf(value);
    }
}
