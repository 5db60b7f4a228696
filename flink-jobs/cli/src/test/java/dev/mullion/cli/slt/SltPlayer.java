package dev.mullion.cli.slt;

import dev.mullion.cli.Cursor;
import dev.mullion.cli.Session;
import dev.mullion.cli.output.Cells;
import dev.mullion.columnar.UserError;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Plays records against one warehouse, and says where the answers differ. */
final class SltPlayer implements AutoCloseable {
    private static final String ERROR = "statement error";
    private static final String COUNT = "statement count ";
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
    private static final Pattern INTEGER = Pattern.compile("-?\\d+");

    private final Path warehouse;
    private final boolean asStreams;
    private Session session;

    /** Whether the latest result was a stream, whose rows have no order. */
    private boolean folded;

    private long affected;

    /**
     * @param asStreams whether to play a file for batch mode in streaming mode
     */
    SltPlayer(Path warehouse, boolean asStreams) {
        this.warehouse = warehouse;
        this.asStreams = asStreams;
        this.session = open();
    }

    private Session open() {
        Session opened = Session.open(warehouse);
        if (asStreams) {
            opened.execute(
                    "SET 'execution.runtime-mode' = 'streaming', stream_follow = false, query_timeout = 60");
        }
        return opened;
    }

    Optional<String> fault(SltRecord record) {
        if (record.head().equals("restart")) {
            session.close();
            session = open();
            return Optional.empty();
        }
        if (!record.head().matches("statement (ok|count \\d+|error.*)|query.*")) {
            return Optional.of("unknown record: " + record.head());
        }
        boolean shouldFail = record.head().startsWith(ERROR);
        try {
            List<List<String>> rows = rows(record.sql());
            if (shouldFail) {
                return Optional.of("no error");
            }
            if (record.head().startsWith(COUNT) && !record.head().equals(COUNT + affected)) {
                return Optional.of("rows affected: " + affected);
            }
            return record.head().startsWith("query") ? difference(record, rows) : Optional.empty();
        } catch (UserError error) {
            boolean expected =
                    shouldFail
                            && finds(
                                    "(?i)" + record.head().substring(ERROR.length()).strip(),
                                    error.getMessage());
            return expected ? Optional.empty() : Optional.of("error: " + error.getMessage());
        }
    }

    @Override
    public void close() {
        session.close();
    }

    private List<List<String>> rows(String sql) {
        List<List<String>> rows = new ArrayList<>();
        try (Cursor cursor = session.stream(sql)) {
            for (Object[] row = cursor.next(); row != null; row = cursor.next()) {
                List<String> cells = new ArrayList<>();
                for (Object value : row) {
                    String text = Cells.text(value, cursor.columns().get(cells.size()).type());
                    cells.add(text == null ? "NULL" : text.isEmpty() ? "(empty)" : text);
                }
                rows.add(cells);
            }
            folded = cursor.isStream();
            affected = cursor.affected();
            return folded ? Changes.fold(rows) : rows;
        }
    }

    private Optional<String> difference(SltRecord record, List<List<String>> got) {
        String text =
                got.stream().map(row -> String.join("\t", row)).collect(Collectors.joining("\n"));
        if (!record.expected().isEmpty() && record.expected().get(0).matches("<!?REGEX>:.*")) {
            return record.expected().stream()
                    .filter(
                            line ->
                                    finds(line.split(":", 2)[1], text)
                                            != line.startsWith("<REGEX>"))
                    .findFirst()
                    .map(line -> line + " fails on:\n" + text);
        }
        List<List<String>> wanted =
                new ArrayList<>(
                        record.expected().stream()
                                .map(line -> List.of(line.split("\t", -1)))
                                .toList());
        if (folded || record.head().contains("rowsort")) {
            Comparator<List<String>> order = Comparator.comparing(row -> String.join("\0", row));
            got.sort(order);
            wanted.sort(order);
        }
        if (got.size() != wanted.size()) {
            return Optional.of("expected " + wanted.size() + " rows, got:\n" + text);
        }
        return IntStream.range(0, got.size())
                .filter(i -> !same(got.get(i), wanted.get(i)))
                .mapToObj(i -> "got " + got.get(i) + ", expected " + wanted.get(i))
                .findFirst();
    }

    private static boolean same(List<String> got, List<String> wanted) {
        return got.size() == wanted.size()
                && IntStream.range(0, got.size()).allMatch(i -> same(got.get(i), wanted.get(i)));
    }

    private static boolean same(String got, String wanted) {
        if (NUMBER.matcher(got).matches() && NUMBER.matcher(wanted).matches()) {
            boolean exact = INTEGER.matcher(got).matches() && INTEGER.matcher(wanted).matches();
            BigDecimal target = new BigDecimal(wanted);
            BigDecimal slack =
                    exact
                            ? BigDecimal.ZERO
                            : new BigDecimal("0.00011").add(target.abs().movePointLeft(12));
            return new BigDecimal(got).subtract(target).abs().compareTo(slack) <= 0;
        }
        return got.equals(wanted)
                || (got.equals("1") && wanted.equalsIgnoreCase("true"))
                || (got.equals("0") && wanted.equalsIgnoreCase("false"));
    }

    private static boolean finds(String pattern, String text) {
        return Pattern.compile(pattern, Pattern.DOTALL).matcher(text).find();
    }
}
