package dev.mullion.connector.file;

import dev.mullion.store.definition.SqlType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What all the values of one column of text have shown about its type and spelling. */
final class ColumnGuess {
    /** After so many misfits a reading is hopeless, and is spared the remaining values. */
    private static final int MAX_MISFITS = 64;

    private final Rivals numbers = new Rivals(Spelling.POINT, Spelling.COMMA);
    private final Rivals dates = new Rivals(Spelling.DAY_FIRST, Spelling.MONTH_FIRST);
    private boolean allBooleans = true;
    private boolean hasValues;

    /** Two readings that may both fit a column, and a value on which they differ. */
    static final class Rivals {
        final Interpretation first;
        final Interpretation second;
        @Nullable String disputed;

        Rivals(Spelling first, Spelling second) {
            this.first = new Interpretation(first);
            this.second = new Interpretation(second);
        }

        Interpretation of(Spelling spelling) {
            return first.spelling() == spelling ? first : second;
        }

        Interpretation better() {
            return second.misfits() < first.misfits() ? second : first;
        }

        private void add(Records record, int field) {
            long misfits = first.misfits() + second.misfits();
            String one = add(first, record, field);
            String other = add(second, record, field);
            if (disputed == null
                    && !Objects.equals(one, other)
                    && misfits == first.misfits() + second.misfits()) {
                disputed = record.text(field);
            }
        }

        private static @Nullable String add(Interpretation reading, Records record, int field) {
            if (reading.misfits() >= MAX_MISFITS) {
                reading.addMisfit();
                return null;
            }
            return reading.add(record.data, record.starts[field], record.lengths[field]);
        }

        private void merge(Rivals other) {
            first.merge(other.first);
            second.merge(other.second);
            disputed = disputed == null ? other.disputed : disputed;
        }
    }

    /** Whether a cell is a number or a date, and so is unlikely to be a column's name. */
    static boolean looksLikeData(String cell) {
        byte[] text = cell.getBytes(StandardCharsets.UTF_8);
        return Arrays.stream(Spelling.values())
                .map(Interpretation::new)
                .anyMatch(
                        reading -> {
                            reading.add(text, 0, text.length);
                            return reading.misfits() == 0;
                        });
    }

    void add(Records record, int field) {
        hasValues = true;
        boolean string = record.marks[field] == Records.Mark.STRING;
        if (allBooleans) {
            String word = record.text(field).strip();
            allBooleans =
                    !string && (word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false"));
        }
        if (string) {
            numbers.first.addMisfit();
            numbers.second.addMisfit();
        } else {
            numbers.add(record, field);
        }
        dates.add(record, field);
    }

    void merge(ColumnGuess other) {
        numbers.merge(other.numbers);
        dates.merge(other.dates);
        allBooleans &= other.allBooleans;
        hasValues |= other.hasValues;
    }

    boolean hasValues() {
        return hasValues;
    }

    Rivals numbers() {
        return numbers;
    }

    Rivals dates() {
        return dates;
    }

    /** The narrowest type that loses none of the values, given how they are spelled. */
    SqlType type(Spelling ofNumbers, Spelling ofDates) {
        if (!hasValues) {
            return SqlType.STRING;
        } else if (allBooleans) {
            return SqlType.BOOLEAN;
        } else if (numbers.of(ofNumbers).misfits() == 0) {
            return numbers.of(ofNumbers).type();
        }
        return dates.of(ofDates).misfits() == 0 ? dates.of(ofDates).type() : SqlType.STRING;
    }
}
