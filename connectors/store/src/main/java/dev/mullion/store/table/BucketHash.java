package dev.mullion.store.table;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.store.definition.SqlType;
import java.util.Arrays;
import java.util.List;
import org.apache.paimon.data.BinaryRow;
import org.jspecify.annotations.Nullable;

/** Paimon's bucket function: Murmur3 over the key as a binary row. It belongs to one thread. */
public final class BucketHash {
    private static final int SEED = 42;

    /** Up to here, a binary row's NULL flags fit in its first word. */
    private static final int MAX_PLAIN_COLUMNS = 56;

    private final ColumnType[] types;
    private final PaimonRow key;
    private final boolean plain;

    /**
     * @param declared the types of the bucket columns
     */
    public BucketHash(List<SqlType> declared) {
        types = declared.stream().map(SqlType::columnType).toArray(ColumnType[]::new);
        key = new PaimonRow(declared.stream().map(PaimonLayout::physicalType).toList());
        plain =
                types.length <= MAX_PLAIN_COLUMNS
                        && Arrays.stream(types)
                                .allMatch(
                                        type ->
                                                type.isLong()
                                                        ? type.kind() != ColumnType.Kind.TIMESTAMP
                                                        : type.kind() == ColumnType.Kind.BYTES);
    }

    public static BucketHash of(TableMetadata table) {
        return new BucketHash(
                table.bucketColumns().stream()
                        .map(at -> table.definition().columns().get(at).type())
                        .toList());
    }

    /** The bucket of a key, given as one scalar for each bucket column. */
    public int bucket(@Nullable Object[] values, int buckets) {
        return bucketOf(key.of(values).hashCode(), buckets);
    }

    /** The bucket of each row of a block that has just the bucket columns. */
    public int[] buckets(Block keys, int buckets) {
        int[] result = hashes(keys);
        for (int row = 0; row < result.length; row++) {
            result[row] = bucketOf(result[row], buckets);
        }
        return result;
    }

    public static int bucketOf(int hash, int buckets) {
        return Math.abs(hash % buckets);
    }

    /** The hash of each row, for {@link #bucketOf}. */
    public int[] hashes(Block keys) {

        if (keys.width() == 1
                && keys.column(0) instanceof BytesColumn bytes
                && bytes.dictionary().size() < keys.rows()) {
            return hashEntries(bytes);
        }
        if (plain) {
            return hashWords(keys);
        }
        int[] hashes = new int[keys.rows()];
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = key.of(keys, row).hashCode();
        }
        return hashes;
    }

    private int[] hashEntries(BytesColumn column) {
        Block block = new Block(column.size(), column);
        int[] known = new int[column.dictionary().size() + 1];
        int[] hashes = new int[column.size()];
        for (int row = 0; row < hashes.length; row++) {
            int entry = column.isNull(row) ? known.length - 1 : column.ids()[row];
            if (known[entry] == 0) {
                known[entry] = key.of(block, row).hashCode();
            }
            hashes[row] = known[entry];
        }
        return hashes;
    }

    /**
     * A row of plain values is a word of NULL flags, a word for each value, and then the strings
     * that do not fit in theirs.
     */
    private int[] hashWords(Block keys) {
        long[] flags = new long[keys.rows()];
        for (int part = 0; part < types.length; part++) {
            boolean[] nulls = keys.column(part).nulls();
            for (int row = 0; nulls != null && row < flags.length; row++) {
                flags[row] |= (nulls[row] ? 1L : 0) << (BinaryRow.HEADER_SIZE_IN_BITS + part);
            }
        }
        int[] hashes = new int[flags.length];
        Arrays.fill(hashes, SEED);
        mix(hashes, flags, null, -1);
        int[] sizes = new int[flags.length];
        Arrays.fill(sizes, Long.BYTES * (1 + types.length));
        for (int part = 0; part < types.length; part++) {
            Column column = keys.column(part);
            mix(
                    hashes,
                    column instanceof BytesColumn strings
                            ? words(strings, sizes)
                            : ((LongColumn) column).values(),
                    column.nulls(),
                    types[part].kind() == ColumnType.Kind.DATE ? 0xFFFF_FFFFL : -1);
        }
        for (Column column : keys.columns()) {
            if (column instanceof BytesColumn strings) {
                mixLongStrings(hashes, strings);
            }
        }
        for (int row = 0; row < hashes.length; row++) {
            int hash = hashes[row] ^ sizes[row];
            hash = (hash ^ (hash >>> 16)) * 0x85EBCA6B;
            hash = (hash ^ (hash >>> 13)) * 0xC2B2AE35;
            hashes[row] = hash ^ (hash >>> 16);
        }
        return hashes;
    }

    /** A short string itself, or else its place, for which each row's size grows. */
    private static long[] words(BytesColumn strings, int[] sizes) {
        long[] words = new long[sizes.length];
        for (int row = 0; row < words.length; row++) {
            int length = strings.isNull(row) ? 0 : strings.length(row);
            if (length < Long.BYTES) {
                words[row] =
                        Long.reverseBytes(
                                strings.dictionary().word(strings.ids()[row], 0) | 0x80 | length);
            } else {
                words[row] = (long) sizes[row] << Integer.SIZE | length;
                sizes[row] += (length + Long.BYTES - 1) & -Long.BYTES;
            }
        }
        return words;
    }

    private static void mixLongStrings(int[] hashes, BytesColumn strings) {
        for (int row = 0; row < hashes.length; row++) {
            int length = strings.isNull(row) ? 0 : strings.length(row);
            for (int at = 0; length >= Long.BYTES && at < length; at += Long.BYTES) {
                hashes[row] =
                        mixWord(
                                hashes[row],
                                Long.reverseBytes(
                                        strings.dictionary().word(strings.ids()[row], at)));
            }
        }
    }

    private static void mix(int[] hashes, long[] values, boolean @Nullable [] nulls, long mask) {
        for (int row = 0; row < hashes.length; row++) {
            long word = nulls != null && nulls[row] ? 0 : values[row] & mask;
            hashes[row] = mixWord(hashes[row], word);
        }
    }

    private static int mixWord(int hash, long word) {
        return mix(mix(hash, (int) word), (int) (word >>> Integer.SIZE));
    }

    private static int mix(int hash, int half) {
        int scrambled = Integer.rotateLeft(half * 0xCC9E2D51, 15) * 0x1B873593;
        return Integer.rotateLeft(hash ^ scrambled, 13) * 5 + 0xE6546B64;
    }
}
