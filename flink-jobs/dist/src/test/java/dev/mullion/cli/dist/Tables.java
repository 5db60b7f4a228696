package dev.mullion.cli.dist;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** Reads the tables that our command line and Flink's SQL client print, into one spelling. */
final class Tables {
    private Tables() {}

    /** Headings and rows, without the counts that only Flink's client prints as tables. */
    static List<List<String>> rows(String output) {
        List<List<String>> rows = new ArrayList<>();
        Iterator<String> lines = output.lines().filter(line -> line.startsWith("| ")).iterator();
        while (lines.hasNext()) {
            List<String> row =
                    Arrays.stream(lines.next().substring(1).split("\\|"))
                            .map(Tables::cell)
                            .toList();
            if (row.equals(List.of("rows affected")) || row.equals(List.of("job id"))) {
                lines.next();
            } else {
                rows.add(row);
            }
        }
        return rows;
    }

    private static String cell(String padded) {
        // A plan's estimates depend on how many workers wrote the table.
        String text = padded.replaceAll("\\((rows=\\d+|\\d+ rows)\\)", "").strip();
        return switch (text) {
            // Flink leaves the NULL of a SHOW or DESC blank.
            case "<NULL>", "" -> "NULL";
            case "TRUE" -> "1";
            case "FALSE" -> "0";
            default ->
                    text.matches("-?\\d+\\.\\d+(E\\d+)?")
                            ? new BigDecimal(text).stripTrailingZeros().toPlainString()
                            : text;
        };
    }
}
