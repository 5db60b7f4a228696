package dev.mullion.connector.kafka;

import static org.apache.kafka.clients.CommonClientConfigs.SECURITY_PROTOCOL_CONFIG;
import static org.apache.kafka.common.config.SaslConfigs.SASL_JAAS_CONFIG;
import static org.apache.kafka.common.config.SaslConfigs.SASL_MECHANISM;

import dev.mullion.columnar.UserError;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/** Which client properties are secret, and which can neither load a class nor read a file. */
public final class ClientRules {
    public static final String HIDDEN = "******";

    /** Matches within the name of a property whose value is secret. */
    public static final String SECRET_WORDS =
            "passw|secret|jaas|token|credential|key(?!store|manager|\\.deserializer)|user\\.info|oauthbearer\\.config";

    private static final Pattern SECRET = Pattern.compile(SECRET_WORDS, Pattern.CASE_INSENSITIVE);

    private static final Set<String> HARMLESS =
            Set.of(
                    "group.id",
                    "client.id",
                    "client.rack",
                    "isolation.level",
                    "auto.offset.reset",
                    "enable.auto.commit",
                    "default.api.timeout.ms",
                    "request.timeout.ms",
                    "session.timeout.ms",
                    "fetch.max.wait.ms",
                    "fetch.min.bytes",
                    SECURITY_PROTOCOL_CONFIG,
                    SASL_MECHANISM,
                    SASL_JAAS_CONFIG,
                    ClientSettings.MECHANISMS,
                    ClientSettings.USER,
                    ClientSettings.PASSWORD,
                    "ssl.endpoint.identification.algorithm",
                    "ssl.truststore.certificates",
                    "ssl.keystore.certificate.chain",
                    "ssl.keystore.key",
                    "ssl.key.password");

    private static final Set<String> STORE_TYPES =
            Set.of("ssl.truststore.type", "ssl.keystore.type");

    private static final Set<String> PASSWORD_LOGINS =
            Set.of(PlainLoginModule.class.getName(), ScramLoginModule.class.getName());

    private ClientRules() {}

    public static boolean isSecret(String name) {
        return SECRET.matcher(name).find();
    }

    /** The first thing in these settings that only an administrator may do. */
    public static Optional<String> privilegedPart(ClientSettings client) {
        for (Map.Entry<String, String> property : client.given().entrySet()) {
            String name = property.getKey();
            if (!HARMLESS.contains(name)
                    && !(STORE_TYPES.contains(name) && property.getValue().equals("PEM"))) {
                return Optional.of("set property." + name);
            }
        }
        Properties all = client.all();
        boolean sasl =
                all.getProperty(SECURITY_PROTOCOL_CONFIG, "")
                        .toUpperCase(Locale.ROOT)
                        .contains("SASL");
        // With no login of its own, a client would use that of the process.
        List<String> logins = logins(all);
        boolean byPassword =
                all.getProperty(SASL_MECHANISM, "").matches("PLAIN|SCRAM-SHA-\\d+")
                        && !logins.isEmpty()
                        && PASSWORD_LOGINS.containsAll(logins);
        return (sasl || !logins.isEmpty()) && !byPassword
                ? Optional.of("log in to Kafka other than with a password, by PLAIN or SCRAM")
                : Optional.empty();
    }

    static void checkJaas(ClientSettings client) {
        var unused = logins(client.all());
    }

    static String withoutSecrets(String text, Map<String, String> properties) {
        String safe = text;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            if (isSecret(property.getKey()) && !property.getValue().isBlank()) {
                safe = safe.replace(property.getValue().strip(), HIDDEN);
            }
        }
        return safe;
    }

    /** The names of the login modules. None is loaded. */
    private static List<String> logins(Properties all) {
        String jaas = all.getProperty(SASL_JAAS_CONFIG);
        if (jaas == null) {
            return List.of();
        }
        try {
            return JaasContext.loadClientContext(Map.of(SASL_JAAS_CONFIG, new Password(jaas)))
                    .configurationEntries()
                    .stream()
                    .map(AppConfigurationEntry::getLoginModuleName)
                    .toList();
        } catch (IllegalArgumentException | KafkaException quotesTheText) {
            throw new UserError(
                    "property.sasl.jaas.config is malformed, or names a login module that Kafka forbids. Write it as: "
                            + PlainLoginModule.class.getName()
                            + " required username=\"...\" password=\"...\";");
        }
    }
}
