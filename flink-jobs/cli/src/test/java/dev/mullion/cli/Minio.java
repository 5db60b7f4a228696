package dev.mullion.cli;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A MinIO server from the PATH, on loopback, with one bucket named {@code bucket}. */
public final class Minio implements AutoCloseable {
    static final String KEY = "made-up-key";
    static final String SECRET = "made-up-secret";

    private final String endpoint;
    private final Process process;

    public Minio(Path folder) throws IOException, InterruptedException {
        System.setProperty("aws.disableEc2Metadata", "true");
        String address;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + free.getLocalPort();
        }
        endpoint = "http://" + address;
        Files.createDirectories(folder.resolve("data/bucket"));
        Path log = folder.resolve("minio.log");
        ProcessBuilder command =
                new ProcessBuilder(
                                "minio",
                                "server",
                                "--address",
                                address,
                                folder.resolve("data").toString())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile());
        command.environment().clear();
        command.environment()
                .putAll(
                        Map.of(
                                "HOME", folder.toString(),
                                "MINIO_ROOT_USER", KEY,
                                "MINIO_ROOT_PASSWORD", SECRET,
                                "MINIO_BROWSER", "off",
                                "MINIO_UPDATE", "off",
                                "MINIO_CALLHOME_ENABLE", "off",
                                // Lets its drive be on the same disk as the system.
                                "MINIO_CI_CD", "on"));
        process = command.start();
        for (int wait = 0; wait < 600 && process.isAlive() && !isReady(); wait++) {
            Thread.sleep(100);
        }
        if (!isReady()) {
            close();
            throw new IOException("MinIO did not start: " + Files.readString(log));
        }
    }

    public Map<String, String> options() {
        return Map.of(
                "s3.endpoint",
                endpoint,
                "s3.path.style.access",
                "true",
                "s3.access-key",
                KEY,
                "s3.secret-key",
                SECRET);
    }

    /** Makes a process reach this server, and no other, by the standard variables. */
    void configure(Map<String, String> environment) {
        environment.keySet().removeIf(name -> name.startsWith("AWS_"));
        environment.putAll(
                Map.of(
                        "AWS_ENDPOINT_URL", endpoint,
                        "AWS_ACCESS_KEY_ID", KEY,
                        "AWS_SECRET_ACCESS_KEY", SECRET,
                        "AWS_EC2_METADATA_DISABLED", "true"));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private boolean isReady() {
        try {
            var health =
                    (HttpURLConnection)
                            URI.create(endpoint + "/minio/health/cluster")
                                    .toURL()
                                    .openConnection(Proxy.NO_PROXY);
            health.setReadTimeout(10_000);
            return health.getResponseCode() == HttpURLConnection.HTTP_OK;
        } catch (IOException notYet) {
            return false;
        }
    }
}
