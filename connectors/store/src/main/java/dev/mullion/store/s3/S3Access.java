package dev.mullion.store.s3;

import dev.mullion.columnar.UserError;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where an S3 store is, and the keys to it. Nothing is discovered: what is not in the options or
 * the environment is an error. Messages never quote a value, since a key may be misplaced in any.
 *
 * @param sessionToken empty unless the keys are temporary
 */
public record S3Access(
        URI endpoint,
        String region,
        boolean pathStyle,
        String accessKey,
        String secretKey,
        String sessionToken)
        implements Serializable {
    private static final String PRINTABLE = "\\p{Graph}+";
    private static final String URL =
            "https?://([A-Za-z0-9.-]+|\\[[0-9A-Fa-f:]+])(:\\d{1,5})?(/[\\w./-]*)?";

    /** A catalog option, and the environment variables that stand in for it. */
    public enum Option {
        ENDPOINT(
                "s3.endpoint",
                URL,
                "a URL such as https://s3.eu-west-1.amazonaws.com",
                "AWS_ENDPOINT_URL AWS_ENDPOINT_URL_S3"),
        REGION("s3.region", "[\\w-]+", "a name such as eu-west-1", "AWS_DEFAULT_REGION AWS_REGION"),
        PATH_STYLE(
                "s3.path.style.access",
                "(?i)true|false",
                "true or false",
                "AWS_S3_FORCE_PATH_STYLE"),
        ACCESS_KEY("s3.access-key", PRINTABLE, "ASCII with no spaces", "AWS_ACCESS_KEY_ID"),
        SECRET_KEY("s3.secret-key", ".+", "one line", "AWS_SECRET_ACCESS_KEY"),
        SESSION_TOKEN("s3.session-token", PRINTABLE, "ASCII with no spaces", "AWS_SESSION_TOKEN");

        private final String key;
        private final Pattern valid;
        private final String expected;

        /** A later one overrides an earlier one. */
        private final String variables;

        Option(String key, String valid, String expected, String variables) {
            this.key = key;
            this.valid = Pattern.compile(valid);
            this.expected = expected;
            this.variables = variables;
        }

        public String key() {
            return key;
        }

        public boolean isSecret() {
            return this == ACCESS_KEY || this == SECRET_KEY || this == SESSION_TOKEN;
        }

        private Optional<String> find(
                Map<String, String> options, Map<String, String> environment) {
            Optional<String> value =
                    Stream.concat(
                                    variables().stream().map(environment::get),
                                    Stream.ofNullable(options.get(key)))
                            .filter(Objects::nonNull)
                            .map(String::strip)
                            .filter(text -> !text.isEmpty())
                            .reduce((earlier, later) -> later);
            if (value.isPresent() && !valid.matcher(value.get()).matches()) {
                throw malformed();
            }
            return value;
        }

        private String require(Map<String, String> options, Map<String, String> environment) {
            return find(options, environment)
                    .orElseThrow(
                            () ->
                                    new UserError(
                                            "A warehouse on S3 needs %s%s."
                                                    .formatted(
                                                            names(),
                                                            isSecret() ? "" : ": " + expected)));
        }

        private UserError malformed() {
            return new UserError("The value of %s must be %s.".formatted(names(), expected));
        }

        private String names() {
            return "the environment variable %s or the catalog option '%s'"
                    .formatted(variables().get(0), key);
        }

        private List<String> variables() {
            return List.of(variables.split(" "));
        }
    }

    /** An option overrides the environment. The keys all come from one or from the other. */
    public static S3Access of(Map<String, String> options, Map<String, String> environment) {
        URI endpoint = endpoint(Option.ENDPOINT.require(options, environment));
        boolean ownKeys =
                Arrays.stream(Option.values())
                        .anyMatch(option -> option.isSecret() && options.containsKey(option.key));
        Map<String, String> keys = ownKeys ? Map.of() : environment;
        return new S3Access(
                endpoint,
                Option.REGION.find(options, environment).orElse("us-east-1"),
                Option.PATH_STYLE
                        .find(options, environment)
                        .map(Boolean::parseBoolean)
                        .orElse(
                                !endpoint.getHost()
                                        .toLowerCase(Locale.ROOT)
                                        .endsWith(".amazonaws.com")),
                Option.ACCESS_KEY.require(options, keys),
                Option.SECRET_KEY.require(options, keys),
                Option.SESSION_TOKEN.find(options, keys).orElse(""));
    }

    private static URI endpoint(String text) {
        try {
            return new URI(text).parseServerAuthority();
        } catch (URISyntaxException e) {
            throw Option.ENDPOINT.malformed();
        }
    }

    @Override
    public String toString() {
        return endpoint.toString();
    }
}
