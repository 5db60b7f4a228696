package dev.mullion.cli;

import dev.mullion.cli.cluster.Cluster;
import dev.mullion.cli.cluster.Reporters;
import dev.mullion.cli.remote.RemoteCluster;
import dev.mullion.columnar.UserError;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that send a command's jobs to a running cluster. */
public final class ClusterOption {
    private static final Pattern ADDRESS =
            Pattern.compile("(?:(https?)://)?([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?/?");

    @Option(
            names = "--cluster",
            paramLabel = "HOST:PORT",
            description =
                    "The REST address of a Flink cluster to use in place of the embedded one.")
    @Nullable String address;

    @Option(
            names = "-D",
            paramLabel = "KEY=VALUE",
            description =
                    "A Flink setting for that cluster's client and jobs, or a metrics.* setting for the embedded one.")
    Map<String, String> settings = new LinkedHashMap<>();

    public Cluster connect() {
        if (address == null) {
            Reporters.configure(settings);
            return Cluster.EMBEDDED;
        }
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches()) {
            throw new UserError(
                    "Write the cluster '%s' as HOST:PORT, such as localhost:8081."
                            .formatted(address));
        }
        Configuration flink = Configuration.fromMap(settings);
        flink.set(RestOptions.ADDRESS, parts.group(2));
        if (parts.group(3) != null) {
            flink.set(RestOptions.PORT, Integer.parseInt(parts.group(3)));
        }
        if ("https".equals(parts.group(1))) {
            flink.set(SecurityOptions.SSL_REST_ENABLED, true);
        }
        return RemoteCluster.connect(flink);
    }
}
