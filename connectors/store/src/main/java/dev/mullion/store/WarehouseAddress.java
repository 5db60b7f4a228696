package dev.mullion.store;

import dev.mullion.columnar.UserError;
import dev.mullion.store.io.Location;
import dev.mullion.store.s3.S3Files;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The ways to write where a warehouse is: a path, a file URI or an S3 prefix. */
public final class WarehouseAddress {
    private WarehouseAddress() {}

    /** Nothing of the warehouse is read. */
    public static Location locate(String address, Map<String, String> options) {
        if (address.matches("(?is)s3a?:.*")) {
            return S3Files.locate(address, options);
        }
        String local = address.replaceFirst("^file:(//)?", "");
        if (local.matches("[A-Za-z][A-Za-z0-9+.-]*://.*") || Files.isRegularFile(Path.of(local))) {
            throw new UserError(
                    "The warehouse '%s' must be a directory on a local or mounted disk, or s3://bucket/prefix."
                            .formatted(address));
        }
        return Location.local(Path.of(local));
    }
}
