package dev.mullion.store.parquet;

import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.LongColumn;
import java.io.IOException;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.paimon.shade.org.apache.parquet.format.CompressionCodec;
import org.apache.paimon.shade.org.apache.parquet.format.DataPageHeader;
import org.apache.paimon.shade.org.apache.parquet.format.DataPageHeaderV2;
import org.apache.paimon.shade.org.apache.parquet.format.Encoding;
import org.apache.paimon.shade.org.apache.parquet.format.PageHeader;
import org.apache.paimon.shade.org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Reads one column of one row group, holding a page at a time. */
final class ChunkReader {
    private final ParquetColumn column;
    private final FileRange in;
    private final CompressionCodec codec;
    private final IntBuffer headerChecksums;
    private final Decompression decompression;
    private byte[] stored = {};
    private @Nullable Column dictionary;
    private Column page = new LongColumn(new long[0], null);
    private int taken;

    ChunkReader(
            ParquetColumn column,
            FileRange in,
            CompressionCodec codec,
            IntBuffer headerChecksums,
            Decompression decompression) {
        this.column = column;
        this.in = in;
        this.codec = codec;
        this.headerChecksums = headerChecksums;
        this.decompression = decompression;
    }

    /** The next rows. When they are exactly one page, as in our own files, nothing is copied. */
    Column read(int rows) throws IOException {
        List<Column> parts = new ArrayList<>(2);
        for (int missing = rows; missing > 0; ) {
            while (taken == page.size()) {
                readPage();
            }
            int count = Math.min(missing, page.size() - taken);
            parts.add(
                    count == page.size()
                            ? page
                            : page.gather(Columns.sequence(taken, taken + count)));
            taken += count;
            missing -= count;
        }
        return Columns.concat(parts);
    }

    private void readPage() throws IOException {
        PageHeader header = readHeader();
        int size = header.getCompressed_page_size();
        if (stored.length < size + PageInput.PADDING) {
            stored = new byte[size + size / 8 + PageInput.PADDING];
        }
        in.readNBytes(stored, 0, size);
        if (header.isSetCrc() && header.getCrc() != Checksums.of(stored, size)) {
            throw new IOException("A page does not match its checksum");
        }
        switch (header.getType()) {
            case DICTIONARY_PAGE -> {
                int entries = header.getDictionary_page_header().getNum_values();
                dictionary = column.decode(Encoding.PLAIN, expand(header, 0), entries);
            }
            case DATA_PAGE -> readVersion1(header.getData_page_header(), expand(header, 0));
            case DATA_PAGE_V2 -> readVersion2(header.getData_page_header_v2(), header);
            case INDEX_PAGE -> {}
        }
    }

    private PageHeader readHeader() throws IOException {
        CheckedInputStream checked = new CheckedInputStream(in, new CRC32());
        PageHeader header = Util.readPageHeader(checked);
        if (headerChecksums.hasRemaining()
                && headerChecksums.get() != (int) checked.getChecksum().getValue()) {
            throw new IOException("A page header does not match its checksum");
        }
        return header;
    }

    private PageInput expand(PageHeader header, int skipped) throws IOException {
        return decompression.expand(
                codec,
                stored,
                skipped,
                header.getCompressed_page_size() - skipped,
                header.getUncompressed_page_size() - skipped);
    }

    private void readVersion1(DataPageHeader header, PageInput data) throws IOException {
        int rows = header.getNum_values();
        boolean[] nulls = null;
        if (column.optional()) {
            if (header.getDefinition_level_encoding() != Encoding.RLE) {
                throw new IOException("Its NULL flags are in a retired encoding");
            }
            int length = data.readInt();
            nulls = new PageInput(data.data(), data.skip(length)).readNulls(rows);
        }
        setPage(header.getEncoding(), data, rows, nulls);
    }

    private void readVersion2(DataPageHeaderV2 header, PageHeader sizes) throws IOException {
        int rows = header.getNum_values();
        int flagsStart = header.getRepetition_levels_byte_length();
        int valuesStart = flagsStart + header.getDefinition_levels_byte_length();
        boolean[] nulls =
                header.getNum_nulls() == 0
                        ? null
                        : new PageInput(stored, flagsStart).readNulls(rows);
        PageInput data =
                header.isIs_compressed()
                        ? expand(sizes, valuesStart)
                        : new PageInput(stored, valuesStart);
        setPage(header.getEncoding(), data, rows, nulls);
    }

    private void setPage(Encoding encoding, PageInput data, int rows, boolean @Nullable [] nulls) {
        int count = nulls == null ? rows : rows - count(nulls);
        taken = 0;
        if (count == 0) {
            page = Columns.allNull(column.field().type().columnType(), rows);
            return;
        }
        page =
                encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY
                        ? lookUp(data.readRuns(count, data.readByte()))
                        : column.decode(encoding, data, count);
        if (nulls != null && count < rows) {
            page = withNulls(page, nulls);
        }
    }

    private Column lookUp(int[] ids) {
        Column entries = Objects.requireNonNull(dictionary, "The dictionary page is missing");
        // A decoded column has one entry for each row, so its rows' numbers are its ids.
        return entries instanceof BytesColumn bytes
                ? new BytesColumn(bytes.dictionary(), ids, null)
                : entries.gather(ids);
    }

    /** Spreads values over the rows that have one. A NULL row repeats a neighbour's value. */
    private static Column withNulls(Column values, boolean[] nulls) {
        int last = values.size() - 1;
        if (values instanceof BytesColumn bytes) {
            int[] ids = bytes.ids();
            int[] spread = new int[nulls.length];
            for (int row = 0, next = 0; row < spread.length; row++) {
                spread[row] = ids[Math.min(next, last)];
                next += nulls[row] ? 0 : 1;
            }
            return new BytesColumn(bytes.dictionary(), spread, nulls);
        }
        long[] numbers = ((LongColumn) values).values();
        long[] spread = new long[nulls.length];
        for (int row = 0, next = 0; row < spread.length; row++) {
            spread[row] = numbers[Math.min(next, last)];
            next += nulls[row] ? 0 : 1;
        }
        return new LongColumn(spread, nulls);
    }

    private static int count(boolean[] flags) {
        int total = 0;
        for (boolean flag : flags) {
            total += flag ? 1 : 0;
        }
        return total;
    }
}
