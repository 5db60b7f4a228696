package dev.mullion.sql.planner;

import dev.mullion.columnar.UserError;
import org.apache.flink.FlinkVersion;

/** The planner builds on Flink's internals, which change with each minor release. */
public final class FlinkRelease {
    public static final String SUPPORTED = "2.3";

    private FlinkRelease() {}

    /** Refuses the Flink on the class path, unless it is ours. */
    public static void requireHere() {
        require(FlinkVersion.current().toString());
    }

    public static void require(String version) {
        if (!version.equals(SUPPORTED)
                && !version.matches(SUPPORTED.replace(".", "\\.") + "\\D.*")) {
            throw new UserError(
                    "Mullion needs Flink %s, and this is Flink %s.".formatted(SUPPORTED, version));
        }
    }
}
