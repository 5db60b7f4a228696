package dev.mullion.store.io;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Local scratch space that goes when it is closed, or with its process. */
public final class TemporaryFile {
    private TemporaryFile() {}

    public static FileChannel open() throws IOException {
        return FileChannel.open(
                Files.createTempFile("mullion-", ".spill"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }
}
