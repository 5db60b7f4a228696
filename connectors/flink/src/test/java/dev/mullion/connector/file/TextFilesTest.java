package dev.mullion.connector.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connector.Arguments;
import dev.mullion.connector.Scans;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.scan.ScanRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextFilesTest {
    private static final List<String> CLEAN =
            List.of(
                    "id bigint|name string|price double|day date",
                    "1|Zoë|1234.5|2031-02-03",
                    "2|b|null|2031-12-25");

    @TempDir Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name,price,day\n\uFF11,Zoë,1.2345E+03,\"Monday, February 3rd, 2031\"\n2,b,,2031\u5E7412\u670825\u65E5\n",
                "id, name, price, day\n1,Zoë,1234.5,2031-02-03\n2,b,,2031-12-25",
                "\uFEFFid,name,price,day\r\n1,Zoë,1234.5,2031-02-03\r\n2,b,\\N,2031-12-25\r\n\r\n",
                "id\tname\tprice\tday\r1\tZoë\t1234.5\t2031/2/3\r2\tb\tNULL\t2031/12/25\r",
                "id;name;price;day\n1;Zoë;1.234,5;03.02.2031\n2;b;;25.12.2031\n",
                "sep=|\nid|name|price|day\n1|Zoë|1,234.5|2/3/2031\n2|b||12/25/2031\n",
                "Sales, 2031\n\nid,name,price,day\n1,Zoë,1234.5,3 Feb 2031\n\n2,b,,\"December 25, 2031\"\n",
                "Sales,,,\n,,,\nid,name,price,day\n1,Zoë,1234.5,03-Feb-2031\n,,,\n2,b,,25-Dec-2031\n",
                "id, name, price, day\n1, \"Zoë\", 1234.5, 2031-02-03\n2, b, , 2031-12-25\n",
                "\"id\",\"name\",\"price\",\"day\",\n\"1\",\"Zoë\",\"1234.5\",\"2031-02-03\",\n\"2\",\"b\",\"\",\"2031-12-25\",\n"
            })
    void csvAsPeopleSaveIt(String text) throws IOException {
        assertThat(read(write("a.csv", text))).isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id':1,'name':'Zoë','price':1234.5,'day':'2031-02-03'}\n\n{'day':'2031-12-25','ID':2,'name':'b'}",
                "// Sales\n{'id':1,'name':'Zoë','price':1234.5,'day':'2031-02-03',}\n{'day':'2031-12-25','id':2,'name':'b'}",
                "[{'id':1,'name':'Zo\\u00eb','price':1234.5,'day':'2031-02-03'},\n{'id':2,'name':'b','price':null,'day':'2031-12-25'}]",
                "{'id':1,'name':'Zoë',\n'price':1234.5,'day':'2031-02-03'}\n{'id':2,'name':'b',\n'day':'2031-12-25'}",
                "{\n'id':1,'name':'Zoë','price':1234.5,'day':'2031-02-03'}\n{\n'id':2,'name':'b','day':'2031-12-25'}"
            })
    void jsonAsLinesOrAsADocument(String text) throws IOException {
        assertThat(read(write("a.json", text.replace('\'', '"')))).isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "7 -9223372036854775808 | bigint",
                "7 00501 | string",
                "7 +4930123456 | string",
                "7 n/a | string",
                "7 2.5 1e300 NaN | double",
                "7 9223372036854775808 | decimal(38,0)",
                "0.5 9007199254740993 | decimal(38,1)",
                "0.123456789012345678901 | decimal(38,21)",
                "0.30000000000000004 0.3333333333333333 | double",
                "1.5 99999999999999.99 | decimal(38,2)",
                "TRUE false | boolean",
                "2031-02-03 2031-02-03T04:05:06.5 | datetime(3)",
                "2031-02-03 2031-02-30 | string",
                "5 (7.25) 3- | double",
                "(1) (2) | string",
                "$5 €7 | string",
                "1$2 3 | string",
                "2/3/31 | string",
                "20310203 | bigint"
            })
    void aColumnGetsATypeThatKeepsEveryValue(String values, String type) throws IOException {
        assertThat(read(write("a.csv", "v\n" + values.replace(' ', '\n'))).get(0))
                .isEqualTo("v " + type);
    }

    @Test
    void jsonStringsStayStringsAndNestedValuesKeepTheirDigits() throws IOException {
        assertThat(read(write("a.jsonl", "{\"a\":\"12\",\"b\":[1.10,{\"c\":null}]}")))
                .containsExactly("a string|b string", "12|[1.10,{\"c\":null}]");
    }

    @Test
    void anAmbiguousValueNamesTheOptionThatSettlesIt() throws IOException {
        Path dates = write("dates.csv", "day\n01/02/2031\n");
        assertThatThrownBy(() -> read(dates))
                .hasMessageContainingAll("'01/02/2031'", "'date_order'");
        assertThat(read(dates, "date_order", "dmy")).contains("2031-02-01");

        Path numbers = write("numbers.csv", "a;b\n1.234;2,5\n");
        assertThatThrownBy(() -> read(numbers))
                .hasMessageContainingAll("'1.234'", "'decimal_separator'");
        assertThat(read(numbers, "decimal_separator", ",")).contains("1234|2.5");

        for (String text : List.of("a;b\n1.234;x\n", "a\tb\n1.200\tx\n15\ty\n")) {
            assertThatThrownBy(() -> read(write("thousands.csv", text)))
                    .hasMessageContaining("'decimal_separator'");
        }
        assertThat(read(write("settled.csv", "a;b;c\n1.234;1,200;2.5\n")))
                .contains("1.234|1200|2.5");
        assertThat(read(write("decimals.csv", "a\tb\n1.200\tx\n15.000\ty\n"))).contains("1.2|x");

        Path totals = write("totals.csv", "id,n\n1,2\n2,3\nTotal,5\n\n");
        assertThatThrownBy(() -> read(totals)).hasMessageContaining("'total_row'");
        assertThat(read(totals, "total_row", "true"))
                .containsExactly("id bigint|n bigint", "1|2", "2|3");
        assertThat(read(totals, "total_row", "false")).contains("Total|5");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "drop_units | true | $1,200.50~($5)~7 kg~15% | 1200.5~-5~7~15 | double",
                "decimal_separator | , | 1 234,5~1,5E+03 | 1234.5~1500 | double",
                "date_order | mdy | 2/3/31~03-Feb-70 | 2031-02-03~1970-02-03 | date",
                "date_order | serial | 47882~47882.5869097222 | 2031-02-03 00:00:00~2031-02-03 14:05:09 | datetime",
                "null_value | n/a | 1~n/a~2 | 1~null~2 | bigint",
                "trim_spaces | true | a ~b | a~b | string"
            })
    void aWarningNamesTheOptionThatGivesTheMeantValues(
            String option, String setting, String written, String meant, String type)
            throws IOException {
        Path file = write("a.tsv", "id\tdue date\n0\t" + written.replace("~", "\n0\t"));
        assertThat(warnings(file))
                .singleElement()
                .asString()
                .contains("'due date'", "'" + option + "'");
        assertThat(warnings(file, option, setting)).isEmpty();
        assertThat(String.join("~", read(file, option, setting)))
                .isEqualTo("id bigint|due date " + type + "~0|" + meant.replace("~", "~0|"));
    }

    @Test
    void aLateValueThatBreaksTheGuessIsKeptAndNamed() throws IOException {
        Path file = write("a.csv", "n,zip,word\n" + "1,00501,a\n".repeat(5000) + "many,10115,7\n");
        assertThat(read(file))
                .startsWith("n string|zip string|word string")
                .endsWith("many|10115|7");
        assertThat(warnings(file))
                .singleElement()
                .asString()
                .contains("'n' is text, because 'many' is no number");
    }

    @Test
    void emptyQuotesAreNullOnlyIfEveryFieldHasQuotes() throws IOException {
        String quoted = "'a','b'\n'x',''\n'',''\n".replace('\'', '"');
        assertThat(read(write("a.csv", quoted))).containsExactly("a string|b string", "x|null");
        assertThat(read(write("a.csv", quoted), "null_value", "\\N")).contains("x|");
        assertThat(read(write("b.csv", quoted + "\"y\",\n"))).endsWith("x|", "y|null");
    }

    @Test
    void rowsAroundTheDataAreNoData() throws IOException {
        assertThat(read(write("a.csv", "Staff,,\n,,\nname,city,team\nAnn,Oslo,red\n")))
                .containsExactly("name string|city string|team string", "Ann|Oslo|red");
        Path units = write("b.csv", "name,mass\n,kg\na,1\nb,2\n");
        assertThatThrownBy(() -> read(units)).hasMessageContainingAll("line 2", "'units_row'");
        assertThat(read(units, "units_row", "true"))
                .containsExactly("name string|mass bigint", "a|1", "b|2");
        Path total = gzip("c.csv.gz", "name,n\na,1\nTotal,1\n");
        assertThatThrownBy(() -> read(total)).hasMessageContaining("'total_row'");
    }

    @Test
    void amountsOfOneCurrencyAreNumbers() throws IOException {
        Path file = write("a.tsv", "usd\teur\n$1,200.50\t19,99\u00A0€\n-$3\t-1.000,5 €\n($7)\t2\n");
        assertThat(read(file))
                .containsExactly("usd double|eur double", "1200.5|19.99", "-3|-1000.5", "-7|2");
        assertThat(warnings(file))
                .contains("Column 'usd' is read as numbers, without their sign $.");
    }

    @Test
    void twoStarsReachEveryDepth() throws IOException {
        Files.createDirectories(directory.resolve("x/y"));
        write("1.csv", "a\n1\n");
        write("x/2.csv", "a\n2\n");
        write("x/y/3.csv", "a\n3\n");
        assertThat(read(directory.resolve("**/*.csv"))).containsExactly("a bigint", "1", "2", "3");
    }

    @Test
    void aMalformedRecordIsNamedByItsLine() throws IOException {
        assertThatThrownBy(() -> read(write("a.csv", "a,b\n1,\"x\ny\"\n2,b\n3\n")))
                .hasMessageContaining("a.csv, line 5: it has 1 fields where 2 are expected");
        assertThatThrownBy(() -> read(write("b.csv", "a,b\n1,2\n3,\"x\n4,y\n")))
                .hasMessageContaining("b.csv, line 3: a quote is never closed");
        assertThatThrownBy(() -> read(write("c.jsonl", "{\"a\":1}\n{\"a\":\n")))
                .hasMessageContaining("c.jsonl, line 2: it is not valid JSON");
    }

    @Test
    void halfOfASurrogatePairIsRefused() throws IOException {
        Path file = write("a.jsonl", "{\"a\":\"\\ud83d\\ude00\"}\n{\"a\":\"\\ud83d\"}");
        assertThatThrownBy(() -> read(file))
                .hasMessageContaining("line 2: 'a' holds half of a surrogate pair");
    }

    @Test
    void onlyLineBreaksMayDelimitLines() throws IOException {
        Path file = write("a.csv", "a\r\n1\r\n");
        assertThat(read(file, "line_delimiter", "\r\n")).containsExactly("a bigint", "1");
        assertThatThrownBy(() -> read(file, "line_delimiter", "|"))
                .hasMessageContaining("'line_delimiter'");
    }

    @Test
    void otherEncodingsAreMarkedOrNamed() throws IOException {
        Path file = directory.resolve("a.csv");
        Files.writeString(file, "a\nZoë\n", StandardCharsets.UTF_16);
        assertThat(read(file)).contains("Zoë");

        Files.writeString(file, "a\nZoë\n", StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> read(file))
                .hasMessageContainingAll("line 2", "not UTF-8", "'encoding'");
        assertThat(read(file, "encoding", "latin1")).contains("Zoë");
    }

    @Test
    void aPatternReadsPlainAndGzippedFilesByColumnName() throws IOException {
        write("1.csv", "a,b\n1,x\n");
        gzip("2.csv.gz", "B,c,A\ny,true,2.5\n");
        assertThat(read(directory.resolve("*.csv*")))
                .containsExactly("a double|b string|c boolean", "1|x|null", "2.5|y|1");
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 64, 1000, 50_000})
    void piecesOfAnySizeGiveTheSameRows(int pieceBytes) throws IOException {
        Random random = new Random(pieceBytes);
        StringBuilder text = new StringBuilder("n,s\n");
        List<String> expected = new ArrayList<>(List.of("n string|s string"));
        for (int row = 0; text.length() < Math.min(200_000, pieceBytes * 300); row++) {
            String value =
                    random.ints(random.nextInt(30), 0, 6)
                            .mapToObj(at -> "ab,\"\n\r".substring(at, at + 1))
                            .collect(Collectors.joining());
            text.append(row)
                    .append(",\"")
                    .append(value.replace("\"", "\"\""))
                    .append(random.nextBoolean() ? "\"\n" : "\"\r\n");
            expected.add(row + "|" + value);
        }
        expected.add("late|x");
        Path file = write("a.csv", text + "late,x");

        assertThat(
                        rows(
                                TextFiles.open(
                                        List.of(file),
                                        FileFormat.CSV_WITH_NAMES,
                                        options(),
                                        pieceBytes)))
                .isEqualTo(expected);
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private Path gzip(String name, String text) throws IOException {
        try (OutputStream out =
                new GZIPOutputStream(Files.newOutputStream(directory.resolve(name)))) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return directory.resolve(name);
    }

    private static List<String> warnings(Path file, String... option) {
        Map<String, String> options = new HashMap<>(Map.of("file_path", file.toString()));
        if (option.length > 0) {
            options.put(option[0], option[1]);
        }
        return new LocalFiles(new Arguments("test", options)).warnings();
    }

    private static FileOptions options(String... pair) {
        return FileOptions.of(
                new Arguments("test", pair.length == 0 ? Map.of() : Map.of(pair[0], pair[1])));
    }

    private static List<String> read(Path pattern, String... option) throws IOException {
        List<Path> files = Globs.expand(List.of(pattern.toString()));
        return rows(FileSet.open(files, FileSet.format(files, options(option)), options(option)));
    }

    /** The columns with their types, then each row. */
    private static List<String> rows(FileSet files) throws IOException {
        List<ColumnDefinition> columns = files.columns();
        List<String> rows = new ArrayList<>();
        rows.add(
                columns.stream()
                        .map(column -> column.name() + " " + column.type())
                        .collect(Collectors.joining("|")));
        rows.addAll(Scans.rows(files.scan(ScanRequest.all(columns.size())), columns));
        return rows;
    }
}
