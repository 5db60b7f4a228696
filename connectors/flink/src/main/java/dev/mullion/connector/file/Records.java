package dev.mullion.connector.file;

import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Steps through the records of a text file, showing each as fields of UTF-8 bytes. */
public abstract class Records implements Closeable {
    /** What the file's own syntax says of a field. */
    public enum Mark {
        BARE,
        /** In quotes in CSV, which says nothing of its type, but that it is not NULL. */
        QUOTED,
        /** A JSON string, object or array, which is never a number. */
        STRING,
        /** JSON's null. */
        NULL
    }

    public byte[] data = {};
    public int count;
    public int[] starts = new int[16];
    public int[] lengths = new int[16];
    public Mark[] marks = new Mark[16];

    /** For each field, its place in {@link #names()}. */
    int[] keys = new int[16];

    /** The line where the record starts, counted from 0 where reading began. */
    long line;

    /** Why the record is malformed, in which case its fields mean nothing. */
    public @Nullable String problem;

    /** Whether the record has all its fields, and nothing in any of them. */
    boolean empty;

    /** The {@link #empty} records that {@link TextLayout#nextRow} has passed over. */
    long emptyRows;

    /** Moves to the next record, past blank lines. Returns false at the end. */
    abstract boolean next() throws IOException;

    /** The names of the fields met so far. */
    abstract List<String> names();

    /** Where the next record starts. */
    abstract long offset();

    /** The lines passed so far. */
    abstract long lines();

    final String text(int field) {
        return new String(data, starts[field], lengths[field], StandardCharsets.UTF_8);
    }

    final boolean isBlank(int field) {
        for (int at = starts[field]; at < starts[field] + lengths[field]; at++) {
            if (data[at] != ' ' && data[at] != '\t') {
                return false;
            }
        }
        return true;
    }

    public final boolean holds(int field, byte[] text) {
        int start = starts[field];
        return lengths[field] == text.length
                && Arrays.equals(data, start, start + text.length, text, 0, text.length);
    }

    final void addField(int key, int start, int length, Mark mark) {
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, count * 2);
            lengths = Arrays.copyOf(lengths, count * 2);
            marks = Arrays.copyOf(marks, count * 2);
            keys = Arrays.copyOf(keys, count * 2);
        }
        keys[count] = key;
        starts[count] = start;
        lengths[count] = length;
        marks[count++] = mark;
    }
}
