package dev.mullion.store.parquet;

import com.github.luben.zstd.ZstdDecompressCtx;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.apache.paimon.shade.io.airlift.compress.Decompressor;
import org.apache.paimon.shade.io.airlift.compress.lz4.Lz4Decompressor;
import org.apache.paimon.shade.io.airlift.compress.lz4.Lz4HadoopStreams;
import org.apache.paimon.shade.io.airlift.compress.lzo.LzoHadoopStreams;
import org.apache.paimon.shade.io.airlift.compress.snappy.SnappyDecompressor;
import org.apache.paimon.shade.org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** Expands pages, in any of Parquet's codecs, into one reused buffer. */
final class Decompression implements AutoCloseable {
    private byte[] page = {};
    private @Nullable ZstdDecompressCtx zstd;

    /** The result is valid until the next call. */
    PageInput expand(CompressionCodec codec, byte[] data, int start, int length, int expanded)
            throws IOException {
        if (codec == CompressionCodec.UNCOMPRESSED || expanded == 0) {
            return new PageInput(data, start);
        }
        if (page.length < expanded + PageInput.PADDING) {
            page = new byte[expanded + PageInput.PADDING];
        }
        InputStream in = new ByteArrayInputStream(data, start, length);
        int actual =
                switch (codec) {
                    case ZSTD -> zstd().decompressByteArray(page, 0, expanded, data, start, length);
                    case SNAPPY -> expand(new SnappyDecompressor(), data, start, length, expanded);
                    case LZ4_RAW -> expand(new Lz4Decompressor(), data, start, length, expanded);
                    case LZ4 -> drain(new Lz4HadoopStreams().createInputStream(in), expanded);
                    case LZO -> drain(new LzoHadoopStreams().createInputStream(in), expanded);
                    case GZIP -> drain(new GZIPInputStream(in), expanded);
                    case BROTLI -> drain(new BrotliInputStream(in), expanded);
                    case UNCOMPRESSED -> length;
                };
        if (actual != expanded) {
            throw new IOException("A page has " + actual + " bytes instead of " + expanded);
        }
        return new PageInput(page, 0);
    }

    @Override
    public void close() {
        if (zstd != null) {
            zstd.close();
        }
    }

    private ZstdDecompressCtx zstd() {
        if (zstd == null) {
            zstd = new ZstdDecompressCtx();
        }
        return zstd;
    }

    private int expand(Decompressor codec, byte[] data, int start, int length, int expanded) {
        return codec.decompress(data, start, length, page, 0, expanded);
    }

    private int drain(InputStream in, int expanded) throws IOException {
        try (in) {
            return in.readNBytes(page, 0, expanded);
        }
    }
}
