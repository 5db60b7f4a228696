package dev.mullion.store.routine;

import java.io.Serializable;
import java.util.Optional;

/** How many bad rows a job may skip among {@code windowRows} rows before it pauses. */
public record Tolerance(long maxErrors, double maxRatio, long windowRows) implements Serializable {
    /** The limit that these counts break, in Doris's words. */
    Optional<String> brokenBy(Counts window) {
        if (window.errors() > maxErrors) {
            return Optional.of(
                    "current error rows is more than max_error_number (%d > %d)"
                            .formatted(window.errors(), maxErrors));
        }
        if (window.errors() > maxRatio * window.rows()) {
            return Optional.of(
                    "current error rows is more than max_filter_ratio (%d of %d > %s)"
                            .formatted(window.errors(), window.rows(), maxRatio));
        }
        return Optional.empty();
    }
}
