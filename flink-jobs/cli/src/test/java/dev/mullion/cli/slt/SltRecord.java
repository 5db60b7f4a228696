package dev.mullion.cli.slt;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One record of a sqllogictest file; docs/command-line.md describes the format.
 *
 * @param head its first line, such as {@code query rowsort}
 */
record SltRecord(int line, String head, String sql, List<String> expected) {
    private static final Pattern DATE = Pattern.compile("\\$\\{(today|ymd)([-+]\\d+)?}");

    static List<SltRecord> parse(String file) {
        List<SltRecord> records = new ArrayList<>();
        List<String> lines = withDates(file).lines().toList();
        for (int start = 0; start < lines.size(); start++) {
            if (!lines.get(start).isEmpty() && !lines.get(start).startsWith("#")) {
                List<String> block =
                        lines.subList(start, lines.size()).stream()
                                .takeWhile(text -> !text.isEmpty())
                                .toList();
                int cut = block.contains("----") ? block.indexOf("----") : block.size();
                records.add(
                        new SltRecord(
                                start + 1,
                                block.get(0),
                                String.join("\n", block.subList(1, cut)),
                                block.subList(Math.min(cut + 1, block.size()), block.size())));
                start += block.size();
            }
        }
        return records;
    }

    private static String withDates(String text) {
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        return DATE.matcher(text)
                .replaceAll(
                        date ->
                                today.plusDays(
                                                date.group(2) == null
                                                        ? 0
                                                        : Long.parseLong(date.group(2)))
                                        .format(
                                                date.group(1).equals("ymd")
                                                        ? DateTimeFormatter.BASIC_ISO_DATE
                                                        : DateTimeFormatter.ISO_DATE));
    }
}
