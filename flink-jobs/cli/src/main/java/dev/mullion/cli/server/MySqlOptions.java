package dev.mullion.cli.server;

import static org.apache.flink.configuration.ConfigOptions.key;

import dev.mullion.columnar.UserError;
import java.time.Duration;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;

/** The endpoint's options. In a gateway they follow {@code sql-gateway.endpoint.mysql.}. */
public final class MySqlOptions {
    public static final ConfigOption<String> WAREHOUSE =
            key("warehouse").stringType().noDefaultValue();
    public static final ConfigOption<String> BIND =
            key("bind").stringType().defaultValue("127.0.0.1");
    public static final ConfigOption<Integer> PORT = key("port").intType().defaultValue(9030);
    public static final ConfigOption<String> TLS_CERT =
            key("tls-cert").stringType().noDefaultValue();
    public static final ConfigOption<String> TLS_KEY = key("tls-key").stringType().noDefaultValue();
    public static final ConfigOption<Boolean> REQUIRE_TLS =
            key("require-tls").booleanType().defaultValue(false);
    public static final ConfigOption<Integer> MAX_CONNECTIONS =
            key("max-connections").intType().defaultValue(256);
    public static final ConfigOption<MemorySize> MAX_PACKET =
            key("max-packet").memoryType().defaultValue(MemorySize.ofMebiBytes(16));
    public static final ConfigOption<Duration> LOGIN_TIMEOUT =
            key("login-timeout").durationType().defaultValue(Duration.ofSeconds(10));
    public static final ConfigOption<Duration> IDLE_TIMEOUT =
            key("idle-timeout").durationType().defaultValue(Duration.ofHours(8));
    public static final ConfigOption<Duration> STOP_TIMEOUT =
            key("stop-timeout").durationType().defaultValue(Duration.ofSeconds(10));

    static final Set<ConfigOption<?>> OPTIONAL =
            Set.of(
                    BIND,
                    PORT,
                    TLS_CERT,
                    TLS_KEY,
                    REQUIRE_TLS,
                    MAX_CONNECTIONS,
                    MAX_PACKET,
                    LOGIN_TIMEOUT,
                    IDLE_TIMEOUT,
                    STOP_TIMEOUT);

    private MySqlOptions() {}

    static void check(ReadableConfig options) {
        long year = Duration.ofDays(365).toSeconds();
        check(PORT, options.get(PORT), 0, 65_535, "from 0 to 65535");
        check(MAX_CONNECTIONS, options.get(MAX_CONNECTIONS), 1, 100_000, "from 1 to 100000");
        check(MAX_PACKET, options.get(MAX_PACKET).getBytes(), 1 << 10, 1 << 30, "from 1k to 1g");
        check(LOGIN_TIMEOUT, options.get(LOGIN_TIMEOUT).toSeconds(), 1, year, "from 1s to 365d");
        check(IDLE_TIMEOUT, options.get(IDLE_TIMEOUT).toSeconds(), 1, year, "from 1s to 365d");
        check(STOP_TIMEOUT, options.get(STOP_TIMEOUT).toSeconds(), 0, year, "from 0s to 365d");
        if (options.getOptional(TLS_CERT).isPresent() != options.getOptional(TLS_KEY).isPresent()) {
            throw new UserError("Give both tls-cert and tls-key, or neither.");
        }
    }

    private static void check(
            ConfigOption<?> option, long value, long min, long max, String range) {
        if (value < min || value > max) {
            throw new UserError("Give a " + option.key() + " " + range + ".");
        }
    }
}
